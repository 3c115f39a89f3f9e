import type { RunKind } from '@/lib/runs/types.ts';
import { useNow } from '../data/use-now.ts';
import { formatNumber, formatSpan, none } from '../ui/format.ts';
import type { Column } from '../ui/table.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { NearestMeasure, NearestMeter } from './limit-cell.tsx';
import { heldStep, kindWords, type ListedRun, withoutStep } from './run.ts';
import { RunLink, RunStatusLabel } from './run-link.tsx';

/** How long a run took, or has taken so far. */
export function Took({ run }: { run: ListedRun }) {
  const now = useNow();
  return formatSpan((run.finishedAt ? Date.parse(run.finishedAt) : now) - Date.parse(run.createdAt));
}

/** The step that a run is in, and what it failed with. */
export function StepCell({ run }: { run: ListedRun }) {
  const step = heldStep(run) ?? run.step;
  return (
    <span title={run.lastError ?? step ?? undefined} className={step === null ? 'text-muted' : undefined}>
      <bdi>{step ?? none}</bdi>{' '}
      {run.status === 'failed' && (
        <bdi className="font-mono text-bad text-xs">{run.lastError && withoutStep(run.lastError, step)}</bdi>
      )}
    </span>
  );
}

function NameCell({ run }: { run: ListedRun }) {
  return (
    <div className="flex items-center gap-1.5">
      <RunLink run={run} />
      {run.parentId && (
        <span className="hidden shrink-0 text-muted text-xs @4xl:inline">child of #{run.parentId}</span>
      )}
    </div>
  );
}

/** The columns of a list of runs. */
export function runColumns(kind: RunKind): Column<ListedRun>[] {
  return [
    { header: kind === 'workflow' ? 'Run' : 'Machine', cell: (run) => <NameCell run={run} /> },
    { header: 'Status', width: 'w-28 @2xl:w-30', cell: (run) => <RunStatusLabel run={run} /> },
    { header: kindWords[kind].step, from: 'md', cell: (run) => <StepCell run={run} /> },
    {
      header: 'Nearest limit',
      width: 'w-44 @4xl:w-54',
      from: 'sm',
      cell: (run) => <NearestMeter run={run} />,
    },
    {
      header: 'What it counts',
      unlabelled: true,
      width: 'w-42',
      from: 'lg',
      cell: (run) => <NearestMeasure run={run} />,
    },
    {
      header: 'Cost',
      width: 'w-14 @2xl:w-18',
      align: 'end',
      cell: (run) => formatNumber(run.budget.costUnits.used),
    },
    { header: 'Took', width: 'w-24', align: 'end', from: 'xl', cell: (run) => <Took run={run} /> },
    {
      header: 'Started',
      width: 'w-26',
      align: 'end',
      from: 'md',
      cell: (run) => (
        <span className="text-muted">
          <RelativeTime at={run.createdAt} />
        </span>
      ),
    },
  ];
}
