import { describeWindow } from '@/lib/limits/rate.ts';
import { formatNumber } from '../ui/format.ts';
import { MeterBar } from '../ui/meter.tsx';
import { Stat } from '../ui/stat-strip.tsx';
import type { Subject } from './subject.ts';

function LimitStat({
  label,
  used,
  limit,
  unlimited,
}: {
  label: string;
  used: number;
  limit: number | null;
  unlimited?: string;
}) {
  return (
    <Stat
      label={label}
      value={formatNumber(used)}
      unit={limit === null ? undefined : `/ ${formatNumber(limit)}`}
    >
      {limit === null ? unlimited : <MeterBar used={used} limit={limit} />}
    </Stat>
  );
}

/** The use of each limit. */
export function LimitStats({ status }: Pick<Subject, 'status'>) {
  return (
    <>
      <LimitStat
        label="Cost in use"
        used={status.costInUse}
        limit={status.costBudget}
        unlimited="No budget"
      />
      <LimitStat label="Running" used={status.running} limit={status.concurrencyLimit} unlimited="No limit" />
      {status.rateLimit && (
        <LimitStat
          label={`Rate per ${describeWindow(status.rateLimit.per)}`}
          used={status.rateInUse}
          limit={status.rateLimit.units}
        />
      )}
    </>
  );
}
