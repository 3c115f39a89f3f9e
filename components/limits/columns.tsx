import { SlidersHorizontal } from 'lucide-react';
import { describeRate } from '@/lib/limits/rate.ts';
import type { RateLimit, Scope } from '@/lib/limits/types.ts';
import { limitedPath } from '../data/paths.ts';
import { blank } from '../ui/blank.tsx';
import { formatCompact, formatDuration, formatNumber } from '../ui/format.ts';
import { Meter, MeterBar } from '../ui/meter.tsx';
import { NameLink } from '../ui/name-link.tsx';
import type { Column } from '../ui/table.tsx';
import { HeldBack, isHeldBack } from './held-back.tsx';
import { EditLimits } from './limits-dialog.tsx';
import { PauseToggle } from './pause.tsx';
import { isPatternName, type Subject, scopeTitles } from './subject.ts';

/** Cost in use against the budget, if there is one. */
export function BudgetCell({ status }: Pick<Subject, 'status'>) {
  if (status.costBudget !== null && isPatternName(status.name))
    return <span className="text-muted">{formatNumber(status.costBudget)} for each match</span>;
  if (status.costBudget !== null) return <Meter used={status.costInUse} limit={status.costBudget} />;
  return (
    <span className="text-muted">
      {status.costInUse > 0 ? `${formatNumber(status.costInUse)} in use` : 'No budget'}
    </span>
  );
}

/** Units started in the window against the rate limit. */
function RateLine({ status: { name, rateInUse }, rate }: Pick<Subject, 'status'> & { rate: RateLimit }) {
  const limit = `${formatCompact(rate.units)} per ${formatDuration(rate.per).replace(/^1 /, '')}`;
  if (isPatternName(name)) return <div className="truncate text-muted text-xs">{limit} for each match</div>;
  return (
    <div
      className="flex items-center gap-2.5 whitespace-nowrap text-xs"
      title={`${formatNumber(rateInUse)} units started, of ${describeRate(rate)}`}
    >
      <MeterBar used={rateInUse} limit={rate.units} />
      <span>
        {formatCompact(rateInUse)} <span className="text-muted">/ {limit}</span>
      </span>
    </div>
  );
}

/** The budget, and under it the rate. */
function LimitsCell({ status }: Pick<Subject, 'status'>) {
  if (!status.rateLimit) return <BudgetCell status={status} />;
  return (
    <div className="grid grid-cols-1 py-1">
      {status.costBudget !== null && <BudgetCell status={status} />}
      <RateLine status={status} rate={status.rateLimit} />
    </div>
  );
}

type ColumnName = 'name' | 'heldBack' | 'waiting' | 'running' | 'oldest' | 'budget' | 'actions';

/** The columns that tables of queues and of groups share. */
export function limitedColumns(scope: Scope): Record<ColumnName, Column<Subject['status']>> {
  return {
    name: {
      header: scopeTitles[scope],
      cell: (status) => (
        <div className="flex flex-col justify-center @max-2xl:h-11">
          <NameLink href={limitedPath(scope, status.name)} name={status.name} className="font-medium" />
          {isHeldBack(status) ? (
            <div className="flex text-xs @2xl:hidden">
              <HeldBack scope={scope} status={status} />
            </div>
          ) : (
            status.costBudget !== null && (
              <div className="truncate text-xs @md:hidden">
                <BudgetCell status={status} />
              </div>
            )
          )}
        </div>
      ),
    },
    heldBack: {
      header: 'Held back by',
      width: '@6xl:w-49',
      from: 'md',
      cell: (status) => (
        <div className="flex">
          <HeldBack scope={scope} status={status} />
        </div>
      ),
    },
    waiting: {
      header: 'Waiting',
      width: 'w-17 @2xl:w-22',
      align: 'end',
      cell: ({ waiting, oldestWaitMs }) => (
        <>
          {formatNumber(waiting)}
          {oldestWaitMs !== null && (
            <div title="The oldest wait" className="text-muted text-xs @2xl:hidden">
              {' '}
              {formatDuration(oldestWaitMs)}
            </div>
          )}
        </>
      ),
    },
    running: {
      header: 'Running',
      width: 'w-22',
      align: 'end',
      from: 'lg',
      cell: ({ name, running, concurrencyLimit }) => (
        <>
          {formatNumber(running)}
          {concurrencyLimit !== null && !isPatternName(name) && (
            <span className="text-muted"> / {formatNumber(concurrencyLimit)}</span>
          )}
        </>
      ),
    },
    oldest: {
      header: 'Oldest',
      width: 'w-20',
      align: 'end',
      from: 'md',
      cell: ({ oldestWaitMs }) => (oldestWaitMs === null ? blank : formatDuration(oldestWaitMs)),
    },
    budget: {
      header: 'Budget and rate',
      width: 'w-40 @4xl:w-48',
      inset: true,
      from: 'sm',
      cell: (status) => <LimitsCell status={status} />,
    },
    actions: {
      header: 'Actions',
      unlabelled: true,
      width: 'w-31 @2xl:w-33',
      cell: (status) => (
        <div className="flex justify-end gap-1">
          <EditLimits
            scope={scope}
            name={status.name}
            variant="quiet"
            size="icon"
            title="Edit limits"
            aria-label={`Edit limits of ${status.name}`}
          >
            <SlidersHorizontal />
          </EditLimits>
          <PauseToggle scope={scope} status={status} size="small" className="w-17 self-center" />
        </div>
      ),
    },
  };
}
