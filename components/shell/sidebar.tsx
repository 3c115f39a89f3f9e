import { clsx } from 'clsx';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { AccountMenu } from './account-menu.tsx';
import { Logo } from './logo.tsx';
import { sections } from './screens.ts';

/** The product's name and mark. */
export function Brand() {
  return (
    <span className="flex items-center gap-2 font-semibold text-base tracking-tight">
      <Logo />
      Weir
    </span>
  );
}

/** The screens, and who is signed in. */
export function Sidebar({ onNavigate }: { onNavigate?: () => void }) {
  const here = `/${usePathname().split('/')[1]}`;
  return (
    <div className="flex h-full flex-col px-2.5 pb-2.5">
      <div className="px-2.5 pt-4 pb-3.5">
        <Brand />
      </div>
      <nav aria-label="Screens" className="-m-1 flex flex-1 flex-col gap-4 overflow-y-auto p-1">
        {sections.map(({ heading, screens }) => (
          <div key={heading}>
            {heading && (
              <p className="px-2.5 pb-1.5 font-medium text-[11px] text-muted leading-4">{heading}</p>
            )}
            {screens.map(({ href, label }) => (
              <Link
                key={href}
                href={href}
                prefetch={false}
                onClick={onNavigate}
                aria-current={href === here ? 'page' : undefined}
                className={clsx(
                  'flex h-7.75 items-center rounded-md px-2.5 transition-colors pointer-coarse:h-10',
                  href === here ? 'bg-well font-medium' : 'text-muted hover:text-ink',
                )}
              >
                {label}
              </Link>
            ))}
          </div>
        ))}
      </nav>
      <AccountMenu />
    </div>
  );
}
