import Link from 'next/link';
import { limitedPath } from '../data/paths.ts';
import { blank } from '../ui/blank.tsx';
import { formatTime } from '../ui/format.ts';
import { Status } from '../ui/status.tsx';
import { type Subject, scopeTitles } from './subject.ts';
import { describeWait, isHeld } from './wait-reasons.ts';

/** Whether `HeldBack` has anything to say. */
export const isHeldBack = ({ paused, heldBackBy }: Subject['status']): boolean =>
  paused || (heldBackBy !== null && isHeld(heldBackBy.reason));

/** In a few words, what keeps a queue's or group's oldest job from starting. */
export function HeldBack({ scope, status }: Subject) {
  if (status.paused) {
    return (
      <Status tone="muted" title={status.pauseNote ?? undefined}>
        Paused{status.pausedUntil && ` until ${formatTime(status.pausedUntil)}`}
      </Status>
    );
  }
  if (!status.heldBackBy || !isHeldBack(status)) return blank;

  const { reason, message, blocker } = status.heldBackBy;
  const { label, tone } = describeWait(status.heldBackBy);
  return (
    <Status tone={tone} title={message}>
      {blocker && blocker.scope !== scope ? (
        <Link
          href={limitedPath(blocker.scope, blocker.name)}
          prefetch={false}
          className="-outline-offset-2 underline-offset-4 hover:underline"
        >
          {blocker.scope === 'pool' ? (
            label
          ) : (
            <>
              {scopeTitles[blocker.scope]} <bdi>{blocker.name}</bdi>
            </>
          )}
          {reason.endsWith('_paused') && ', paused'}
        </Link>
      ) : (
        label
      )}
    </Status>
  );
}
