import { clsx } from 'clsx';
import { formatNumber } from './format.ts';

/** A figure and the limit on it. */
export interface MeterProps {
  used: number;
  limit: number;
  /** Reaching this limit holds nothing back, so it is no warning. */
  soft?: boolean;
  /** This limit is holding work back, however much of it is left. */
  full?: boolean;
}

/** How much of a limit is in use. It only repeats figures that stand beside it. */
export function MeterBar({ used, limit, soft, full }: MeterProps) {
  const share = soft && used === 0 ? 0 : used >= limit ? 1 : used / limit;
  return (
    <div
      aria-hidden
      className={clsx('h-1.5 w-full overflow-hidden rounded-full', full ? 'bg-warn/25' : 'bg-well')}
    >
      <div
        className={clsx(
          'h-full rounded-full motion-safe:transition-[width] motion-safe:duration-300',
          full || (share >= 0.9 && !soft) ? 'bg-warn' : 'bg-accent',
        )}
        style={{ width: `${share * 100}%` }}
      />
    </div>
  );
}

/** A bar and its figures, `14 / 20`. */
export function Meter({ used, limit, soft, full }: MeterProps) {
  return (
    <div className="flex items-center gap-2.5">
      <MeterBar used={used} limit={limit} soft={soft} full={full} />
      <span className="min-w-13 shrink-0 whitespace-nowrap">
        {formatNumber(used)} <span className="text-muted">/ {formatNumber(limit)}</span>
      </span>
    </div>
  );
}
