import { useNow } from '../data/use-now.ts';
import { formatDuration, formatRelative, formatTime } from './format.ts';

/** `12 s ago`, ticking, with the exact time on hover. */
export function RelativeTime({ at, future = false }: { at: string; future?: boolean }) {
  // A second of disagreement between clocks must not put the past in the future.
  const now = Math.max(useNow(), future ? 0 : Date.parse(at));
  return (
    <time dateTime={at} title={formatTime(at, 'second')}>
      {formatRelative(at, now)}
    </time>
  );
}

/** The time since `since`, ticking. */
export function Elapsed({ since }: { since: string }) {
  return formatDuration(useNow() - Date.parse(since));
}

/** A time, and how long ago that is. */
export function Moment({ at, future }: { at: string; future?: boolean }) {
  return (
    <>
      {formatTime(at, 'second')}{' '}
      <span className="whitespace-nowrap text-muted">
        · <RelativeTime at={at} future={future} />
      </span>
    </>
  );
}
