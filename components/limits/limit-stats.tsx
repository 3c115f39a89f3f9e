import { describeWindow } from '@/lib/limits/rate.ts';
import { MeterStat } from '../ui/stat-strip.tsx';
import type { Subject } from './subject.ts';

/** The use of each limit. */
export function LimitStats({ status }: Pick<Subject, 'status'>) {
  return (
    <>
      <MeterStat
        label="Cost in use"
        used={status.costInUse}
        limit={status.costBudget}
        unlimited="No budget"
      />
      <MeterStat label="Running" used={status.running} limit={status.concurrencyLimit} />
      {status.rateLimit && (
        <MeterStat
          label={`Rate per ${describeWindow(status.rateLimit.per)}`}
          used={status.rateInUse}
          limit={status.rateLimit.units}
        />
      )}
    </>
  );
}
