import { ArrowRight } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { formatNumber } from './format.ts';
import { MeterBar, type MeterProps } from './meter.tsx';

/** Five headline figures in one panel. */
export function StatStrip({ children }: { children: ReactNode }) {
  return (
    <dl className="grid grid-cols-2 gap-px overflow-hidden rounded-card border bg-line max-lg:*:last:odd:col-span-2 sm:grid-cols-3 lg:auto-cols-fr lg:grid-flow-col lg:grid-cols-none">
      {children}
    </dl>
  );
}

interface StatProps {
  label: string;
  /** Undefined until it is known: a missing figure never shows as zero. */
  value: string | undefined;
  unit?: string;
  /** The screen that explains it. */
  href?: string;
  /** A sparkline beside the figure. */
  trend?: ReactNode;
  /** A meter or a remark under the figure. */
  children?: ReactNode;
}

/** One headline figure. */
export function Stat({ label, value, unit, href, trend, children }: StatProps) {
  return (
    <div className="relative min-w-0 bg-card px-4 py-3">
      <dt className="truncate text-muted">
        {href ? (
          <Link
            href={href}
            prefetch={false}
            className="flex items-center justify-between gap-1 rounded-sm -outline-offset-2 after:absolute after:inset-0 hover:text-ink"
          >
            {label}
            <ArrowRight className="size-3.5" />
          </Link>
        ) : (
          label
        )}
      </dt>
      <dd>
        <div className="flex h-8 items-center justify-between gap-3">
          {value === undefined ? (
            <span className="h-5 w-16 rounded bg-well" />
          ) : (
            <span className="max-w-full shrink-0 truncate text-muted">
              <span className="font-semibold text-2xl text-ink tracking-tight">{value}</span>
              {unit && ` ${unit}`}
            </span>
          )}
          {trend && <span className="min-w-0 max-w-22 flex-1">{trend}</span>}
        </div>
        {children && <div className="flex h-5 items-center text-muted text-xs">{children}</div>}
      </dd>
    </div>
  );
}

interface MeterStatProps extends Omit<MeterProps, 'limit'> {
  label: string;
  limit: number | null;
  /** Said in place of the meter when there is no limit. */
  unlimited?: string;
}

/** A headline figure against its limit. */
export function MeterStat({ label, limit, unlimited = 'No limit', ...meter }: MeterStatProps) {
  // A soft limit of zero only means that nothing is up.
  const hasLimit = limit !== null && !(meter.soft && limit === 0);
  return (
    <Stat
      label={label}
      value={formatNumber(meter.used)}
      unit={hasLimit ? `/ ${formatNumber(limit)}` : undefined}
    >
      {limit === null ? unlimited : <MeterBar limit={limit} {...meter} />}
    </Stat>
  );
}
