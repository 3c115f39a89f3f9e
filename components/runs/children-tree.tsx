import { clsx } from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Page } from '@/lib/jobs/types.ts';
import type { RunSummary } from '@/lib/runs/read/types.ts';
import { useLive } from '../data/use-live.ts';
import { Card } from '../ui/card.tsx';
import { countOf, formatNumber } from '../ui/format.ts';
import { MeterBar } from '../ui/meter.tsx';
import { Pager } from '../ui/pager.tsx';
import { type ListedRun, type Run, runPath } from './run.ts';
import { StepCell, Took } from './run-columns.tsx';
import { RunLink, RunStatusLabel } from './run-link.tsx';

const pageSize = 20;

/** Deeper levels share the last indent, or a long chain would leave no room for names. */
const indent = (depth: number) => ({ paddingLeft: `${1.75 + Math.min(depth, 8)}rem` });

const row = 'flex min-h-8 items-center gap-3 pr-4 pointer-coarse:min-h-9';

interface LevelProps {
  parent: ListedRun;
  depth: number;
  /** The cost of the whole tree, of which each bar is a share. */
  whole: number;
}

function Child({ parent: run, depth, whole }: LevelProps) {
  const [open, setOpen] = useState(false);
  const { costUnits, startedWorkflows } = run.budget;
  return (
    <li>
      <div className={clsx(row, 'hover:bg-hover')} style={indent(depth)}>
        <div className="relative flex min-w-0 flex-1 items-center gap-1.5">
          {startedWorkflows.used > 0 && (
            <button
              type="button"
              aria-label={`Children of #${run.id}`}
              aria-expanded={open}
              onClick={() => setOpen(!open)}
              className="absolute -left-6 grid size-6 place-items-center rounded-sm text-muted hover:text-ink"
            >
              <ChevronRight className={clsx('size-3 transition-transform', open && 'rotate-90')} />
            </button>
          )}
          <RunLink run={run} />
        </div>
        <span className="w-24 shrink-0">
          <RunStatusLabel run={run} />
        </span>
        <span className="hidden w-[20%] truncate @2xl:block">
          <StepCell run={run} />
        </span>
        <span className="hidden w-20 text-right @md:block">
          <Took run={run} />
        </span>
        <span className="hidden w-20 @2xl:block">
          <MeterBar soft used={costUnits.used} limit={whole} />
        </span>
        <span title={countOf(costUnits.used, 'cost unit')} className="min-w-7 text-right @md:min-w-22">
          {formatNumber(costUnits.used)}
          <span className="text-muted @max-md:sr-only"> cost unit{costUnits.used === 1 ? '' : 's'}</span>
        </span>
      </div>
      {open && <Level parent={run} depth={depth + 1} whole={whole} />}
    </li>
  );
}

function Level({ parent, depth, whole }: LevelProps) {
  const [cursor, setCursor] = useState<string | null>(null);
  const { data, error } = useLive<Page<RunSummary>>(
    runPath(parent, '/children'),
    { cursor, limit: pageSize },
    { keepPrevious: true },
  );
  const note = (content: ReactNode) => (
    <li className={clsx(row, 'py-1.5 text-muted')} style={indent(depth)}>
      {content}
    </li>
  );
  return (
    <ul className={clsx('divide-y', depth > 0 && 'border-t')}>
      {data?.items.map((child) => (
        <Child key={child.id} parent={child} depth={depth} whole={whole} />
      ))}
      {!data && note(error?.message ?? 'Loading…')}
      {data?.items.length === 0 && note('None is left.')}
      {(cursor || data?.nextCursor) &&
        note(<Pager cursor={cursor} nextCursor={data?.nextCursor} onChange={setCursor} />)}
    </ul>
  );
}

/** The runs that a run has started, and theirs, each with the cost of its own subtree. */
export function ChildrenTree({ run }: { run: Run }) {
  const { startedWorkflows, costUnits } = run.budget;
  if (startedWorkflows.used === 0) return null;
  return (
    <Card title="Children" aside={`${countOf(startedWorkflows.used, 'run')} in all`}>
      <div className="overflow-clip rounded-b-card tabular-nums">
        <Level parent={run} depth={0} whole={costUnits.used} />
      </div>
    </Card>
  );
}
