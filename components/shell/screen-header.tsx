import { clsx } from 'clsx';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { PaletteButton } from '../palette/palette.tsx';
import { Freshness } from './freshness.tsx';

interface ScreenHeaderProps {
  title: ReactNode;
  parent?: { href: string; label: string };
  /** The state of what the screen shows. */
  status?: ReactNode;
  /** Its controls. */
  children?: ReactNode;
}

/** A screen's title, whether it is live, and its controls. */
export function ScreenHeader({ title, parent, status, children }: ScreenHeaderProps) {
  return (
    <div className="flex min-h-8 flex-wrap items-center justify-between gap-x-4 gap-y-2.5">
      <div className="flex min-w-0 flex-wrap items-center gap-x-3">
        <h1 className="wrap-anywhere line-clamp-3 min-w-0 font-semibold text-xl tracking-tight">
          {parent && (
            <span className="font-normal text-muted">
              <Link
                href={parent.href}
                prefetch={false}
                className="rounded-sm -outline-offset-2 transition-colors hover:text-ink"
              >
                {parent.label}
              </Link>
              {' / '}
            </span>
          )}
          {title}
        </h1>
        {status}
        <Freshness quiet={Boolean(status)} />
      </div>
      <div
        className={clsx(
          'flex max-w-full flex-wrap items-center gap-2',
          parent && 'max-sm:w-full max-sm:*:grow',
          !children && 'max-md:hidden',
        )}
      >
        <PaletteButton wide={usePathname() === '/'} />
        {children}
      </div>
    </div>
  );
}
