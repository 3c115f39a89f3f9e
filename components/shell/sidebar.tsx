import { clsx } from 'clsx';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { use } from 'react';
import type { Badges } from '@/lib/overview/types.ts';
import { useLive } from '../data/use-live.ts';
import { formatCompact } from '../ui/format.ts';
import { toneText } from '../ui/status.tsx';
import { AccountMenu } from './account-menu.tsx';
import { ActorContext } from './actor.tsx';
import { Logo } from './logo.tsx';
import { type Screen, sectionsFor } from './screens.ts';

/** The product's name and mark. */
export function Brand() {
  return (
    <span className="flex items-center gap-2 font-semibold text-base tracking-tight">
      <Logo />
      Weir
    </span>
  );
}

function ScreenLink({ screen, count, onClick }: { screen: Screen; count?: number; onClick?: () => void }) {
  const { href, label, badge } = screen;
  const current = href === `/${usePathname().split('/')[1]}`;
  const shown = badge && count ? { ...badge, text: formatCompact(count) } : undefined;
  return (
    <Link
      href={href}
      prefetch={false}
      onClick={onClick}
      aria-current={current ? 'page' : undefined}
      // The count is the link's description, so that its name holds still.
      title={shown && `${shown.text} ${shown.meaning}`}
      className={clsx(
        'flex h-7.75 items-center justify-between rounded-md px-2.5 transition-colors pointer-coarse:h-10',
        current ? 'bg-well font-medium' : 'text-muted hover:text-ink',
      )}
    >
      {label}
      {shown && (
        <span aria-hidden className={clsx('font-medium text-xs tabular-nums', toneText[shown.tone])}>
          {shown.text}
        </span>
      )}
    </Link>
  );
}

/** The screens, with a count beside those that need a look, and who is signed in. */
export function Sidebar({ onNavigate }: { onNavigate?: () => void }) {
  const { role } = use(ActorContext);
  const { data: counts } = useLive<Badges>('/badges', {}, { everyMs: 5_000, incidental: true });
  return (
    <div className="flex h-full flex-col px-2.5 pb-2.5">
      <div className="px-2.5 pt-4 pb-3.5">
        <Brand />
      </div>
      <nav aria-label="Screens" className="-m-1 mb-1 flex flex-1 flex-col gap-4 overflow-y-auto p-1">
        {sectionsFor(role).map(({ heading, screens }) => (
          <div key={heading}>
            {heading && (
              <p className="px-2.5 pb-1.5 font-medium text-[11px] text-muted leading-4">{heading}</p>
            )}
            {screens.map((screen) => (
              <ScreenLink
                key={screen.href}
                screen={screen}
                count={screen.badge && counts?.[screen.badge.count]}
                onClick={onNavigate}
              />
            ))}
          </div>
        ))}
      </nav>
      <AccountMenu />
    </div>
  );
}
