import { describeWindow } from '@/lib/limits/rate.ts';
import type { BudgetPreview, RateLimit } from '@/lib/limits/types.ts';
import { limitedPath } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { countOf, formatEstimate, formatNumber } from '../ui/format.ts';
import { isPatternName, type Subject } from './subject.ts';

interface EffectProps<Value = number> extends Subject {
  /** The new value; null is no limit and undefined is no change. */
  value: Value | null | undefined;
}

interface PreviewProps extends Subject {
  units: number;
  /** What to say if every waiting job fits. */
  children: (preview: BudgetPreview) => string;
}

/** Warns of the waiting jobs that cost more than the whole of a budget or a rate. */
function Preview({ scope, status, units, children }: PreviewProps) {
  const path = limitedPath(scope, status.name, '/preview');
  const { data, error } = useLive<BudgetPreview>(path, { costBudget: units }, { everyMs: 5_000 });
  if (!data) return error ? `Its effect is unknown. ${error.message}` : 'Checking the waiting jobs…';
  if (data.tooCostly === 0) return children(data);
  return (
    <span className="text-warn">
      {data.estimated && 'About '}
      {countOf(data.tooCostly, 'waiting job')} {data.tooCostly === 1 ? 'costs' : 'cost'} more than this, and
      will not start until it is raised.
    </span>
  );
}

/** What a new cost budget would do to the jobs that run and wait now. */
export function BudgetEffect({ scope, status, value }: EffectProps) {
  const inUse = `${countOf(status.costInUse, 'unit')} in use now.`;
  if (value === undefined) return inUse;
  if (value === null) return `Cost will no longer hold back this ${scope}’s jobs.`;
  return (
    <Preview scope={scope} status={status} units={value}>
      {({ estimated }) =>
        status.costInUse > value
          ? `${inUse} Running jobs finish; new ones wait for room.`
          : `${inUse} No waiting job ${estimated ? 'in a sample ' : ''}costs more than ${formatNumber(value)}.`
      }
    </Preview>
  );
}

/** What a new concurrency limit would do to the jobs that run now. */
export function ConcurrencyEffect({ status, value }: Omit<EffectProps, 'scope'>) {
  const running = `${countOf(status.running, 'job')} running now.`;
  if (typeof value !== 'number' || status.running <= value) return running;
  return `${running} They finish; new ones wait until fewer than ${formatNumber(value)} run.`;
}

/** What a new rate limit would do to the jobs that wait now. */
export function RateEffect({ scope, status, value }: EffectProps<RateLimit>) {
  const { name, rateLimit, rateInUse } = status;
  if (value === null && rateLimit) return `This ${scope}’s jobs will start as fast as there is room.`;
  if (!value) {
    return rateLimit && !isPatternName(name)
      ? `${countOf(rateInUse, 'unit')} started in the last ${describeWindow(rateLimit.per)}.`
      : 'The most cost that may start in any window of this length.';
  }
  return (
    <Preview scope={scope} status={status} units={value.units}>
      {({ leastCost }) => {
        if (isPatternName(name)) return 'Each match gets this rate to itself.';
        if (status.waiting === 0) return 'No job is waiting.';
        const windows = Math.ceil(leastCost / value.units) - 1;
        return windows > 0
          ? `At this rate, the ${countOf(status.waiting, 'waiting job')} need at least ${formatEstimate(windows * value.per)} to start.`
          : `No waiting job costs more than ${formatNumber(value.units)}.`;
      }}
    </Preview>
  );
}
