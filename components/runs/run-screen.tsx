'use client';

import { parseAsInteger, useQueryState } from 'nuqs';
import type { RunProgress } from '@/lib/runs/read/types.ts';
import type { RunKind } from '@/lib/runs/types.ts';
import { useLive } from '../data/use-live.ts';
import { StateDiagram } from '../machines/state-diagram.tsx';
import { ScreenHeader } from '../shell/screen-header.tsx';
import { Unavailable } from '../shell/unavailable.tsx';
import { formatTime } from '../ui/format.ts';
import { StepGraph } from '../workflows/step-graph.tsx';
import { BudgetMeters } from './budget-meters.tsx';
import { ChildrenTree } from './children-tree.tsx';
import { kindWords, type Run, runPath } from './run.ts';
import { RunActions } from './run-actions.tsx';
import { Took } from './run-columns.tsx';
import { RunLink, RunStatusLabel } from './run-link.tsx';
import { RunNotices } from './run-notice.tsx';
import { StateCard } from './state-card.tsx';
import { Waterfall } from './waterfall.tsx';

function Times({ run }: { run: Run }) {
  const parent = run.related.find(({ id }) => id === run.parentId);
  return (
    <p className="mr-1 text-muted tabular-nums max-sm:w-full">
      Started {formatTime(run.createdAt, 'second')}
      {parent && (
        <>
          {' by '}
          <RunLink run={parent} inSentence />
        </>
      )}
      {' · '}
      <Took run={run} />
      {run.deadlineAt && !run.hold && !run.paused && ` · deadline ${formatTime(run.deadlineAt)}`}
    </p>
  );
}

/** An open step has changed nothing yet, whereas a machine's data changes as it enters a state. */
function latestChange({ kind, seq, steps }: Run): number {
  const open = steps.some((step) => step.seq === seq && step.outcome === null);
  return kind === 'workflow' && open ? seq - 1 : seq;
}

function RunBody({ run }: { run: Run }) {
  const [at, setAt] = useQueryState('at', parseAsInteger);
  const chosen = at !== null && at >= 0 && at <= run.lastSeq ? at : null;
  const selected = chosen ?? latestChange(run);
  const { outline } = run;
  return (
    <>
      <RunNotices run={run} />
      <BudgetMeters run={run} />
      {outline?.kind === 'workflow' && <StepGraph run={run} steps={outline.steps} onChoose={setAt} />}
      {outline?.kind === 'machine' && <StateDiagram run={run} outline={outline} onChoose={setAt} />}
      <div className="grid gap-3.5 xl:grid-cols-[minmax(0,1fr)_minmax(0,30%)]">
        <div className="grid min-w-0 grid-cols-1 grid-rows-[auto_1fr] gap-3.5 has-[>:only-child]:grid-rows-1">
          <Waterfall run={run} selected={selected} chosen={chosen} onChoose={setAt} />
          <ChildrenTree run={run} />
        </div>
        <StateCard run={run} seq={selected} />
      </div>
    </>
  );
}

/** Where is this run, and what has it spent? */
export function RunScreen({ kind, id }: { kind: RunKind; id: string }) {
  const { data: run, error } = useLive<RunProgress>(runPath({ kind, id }, '/progress'));
  const { title, noun } = kindWords[kind];
  return (
    <>
      <ScreenHeader
        parent={{ href: `/${kind}s`, label: title }}
        title={
          <>
            {run && <bdi>{run.name}</bdi>} #{id}
          </>
        }
        status={run && <RunStatusLabel run={run} />}
      >
        {run && <Times run={run} />}
        {run && <RunActions run={run} />}
      </ScreenHeader>
      {run ? <RunBody key={run.id} run={run} /> : <Unavailable noun={noun} error={error} />}
    </>
  );
}
