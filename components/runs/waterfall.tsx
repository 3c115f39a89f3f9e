import { clsx } from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type CSSProperties, useState } from 'react';
import type { Page } from '@/lib/jobs/types.ts';
import type { Transition } from '@/lib/runs/read/types.ts';
import type { Wire } from '../data/api.ts';
import { useLive } from '../data/use-live.ts';
import { useNow } from '../data/use-now.ts';
import { Button } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { formatNumber, none } from '../ui/format.ts';
import { PhaseLegend } from '../ui/phases.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { toneText } from '../ui/status.tsx';
import { usePageHas } from '../ui/use-held.ts';
import { BranchRows } from './branch-rows.tsx';
import { kindWords, type Run, runPath } from './run.ts';
import { wordsOf } from './transition-words.ts';
import { cells, TimeScale, WaterfallNote, WaterfallRow } from './waterfall-row.tsx';

const pageSize = 50;

interface WaterfallProps {
  run: Run;
  /** The transition whose state is shown. */
  selected: number;
  /** The one that the reader has chosen, if any. Without one the page follows the run. */
  chosen: number | null;
  onChoose: (seq: number | null) => void;
}

function TransitionRows({
  transition,
  unfolded,
  ...props
}: WaterfallProps & { transition: Wire<Transition>; unfolded: boolean }) {
  const { seq, items, outcome, cost, total, enteredAt, startedAt, finishedAt, leftAt } = transition;
  // One that opened by itself stays open, so that rows do not vanish as the run moves on.
  const [open, setOpen] = useState(unfolded);
  const { name, remark, trouble } = wordsOf(transition);
  const selected = seq === props.selected;
  const held = outcome === null && props.run.hold !== null;
  const tone = held ? 'warn' : outcome === 'failed' ? 'bad' : outcome === 'cancelled' ? 'muted' : 'accent';
  const fullText = seq === props.chosen && (transition.reason ?? transition.error?.message);
  return (
    <>
      <WaterfallRow
        number={seq}
        span={{ from: enteredAt, startedAt, finishedAt, to: leftAt, tone }}
        cost={cost > 0 ? `+${formatNumber(cost)}` : none}
        total={formatNumber(total)}
        selected={selected}
        onClick={() => props.onChoose(seq)}
      >
        <div className="relative flex items-center gap-1.5">
          {items > 0 && (
            <button
              type="button"
              aria-label={`Jobs and runs of transition ${seq}`}
              aria-expanded={open}
              onClick={() => setOpen(!open)}
              className="absolute -left-6 grid size-6 place-items-center rounded-sm text-muted hover:text-ink"
            >
              <ChevronRight className={clsx('size-3 transition-transform', open && 'rotate-90')} />
            </button>
          )}
          <button
            type="button"
            aria-pressed={selected}
            className="min-h-6 max-w-full shrink-0 truncate rounded-sm text-left"
          >
            <bdi>{name}</bdi>
          </button>{' '}
          <span title={`${remark} ${trouble?.text ?? ''}`.trim()} className="truncate text-muted">
            {remark} {trouble && <bdi className={toneText[trouble.tone]}>{trouble.text}</bdi>}
          </span>
        </div>
      </WaterfallRow>
      {fullText && (
        <WaterfallNote>
          <bdi className="wrap-anywhere whitespace-normal">{fullText}</bdi>
        </WaterfallNote>
      )}
      {open && <BranchRows run={props.run} transition={transition} />}
    </>
  );
}

function Rows({ items, ...props }: WaterfallProps & { items: Wire<Transition>[] }) {
  const now = useNow();
  const ends = items.map(({ leftAt, enteredAt }) =>
    leftAt ? Date.parse(leftAt) : Math.max(now, Date.parse(enteredAt)),
  );
  const scale = { start: Date.parse(items[0]?.enteredAt ?? ''), end: Math.max(...ends) };
  const fanOut = items.findLast(
    ({ kind, items }) => items > 0 && (kind === 'forEach' || kind === 'parallel'),
  );
  const headers = {
    number: '#',
    name: kindWords[props.run.kind].step,
    timeline: 'Timeline',
    took: 'Took',
    cost: 'Cost',
    total: 'Total',
  };
  return (
    <div
      data-waterfall
      className="overflow-clip rounded-b-card"
      style={{ '--number-width': `${2.5 + String(items.at(-1)?.seq).length / 2}rem` } as CSSProperties}
    >
      <table aria-label="Transitions" className="w-full table-fixed whitespace-nowrap tabular-nums">
        <thead>
          <tr className="h-8 border-b">
            {Object.entries(headers).map(([cell, header]) => (
              <th
                key={cell}
                scope="col"
                className={clsx(cells[cell as keyof typeof cells], 'font-medium text-muted text-xs')}
              >
                {header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="divide-y">
          <TimeScale value={scale}>
            {items.map((transition) => (
              <TransitionRows
                key={transition.seq}
                {...props}
                transition={transition}
                unfolded={transition === fanOut}
              />
            ))}
          </TimeScale>
        </tbody>
      </table>
    </div>
  );
}

/** The first transition of the page to show: the chosen one's page, or else the latest 50. */
function usePageStart({ run, chosen }: WaterfallProps): number {
  const inUse = usePageHas('[data-waterfall]:hover, [data-waterfall] :focus-visible');
  const following = Math.max(1, run.lastSeq - pageSize + 1);
  const [from, setFrom] = useState(following);
  const onPage = chosen !== null && chosen >= from && chosen < from + pageSize;
  const chosenPage = chosen === null ? following : Math.max(0, chosen - 1 - ((chosen - 1) % pageSize)) + 1;
  const wanted = onPage || (inUse && chosen === null) ? from : chosenPage;
  if (wanted !== from) setFrom(wanted);
  return wanted;
}

/** A run's history on a time line, with the cost of each transition and the running total. */
export function Waterfall(props: WaterfallProps) {
  const { run, onChoose } = props;
  const from = usePageStart(props);
  const live = useLive<Page<Transition>>(
    runPath(run, '/transitions'),
    { from, limit: pageSize },
    { keepPrevious: true },
  );
  const last = Math.min(run.lastSeq, from + pageSize - 1);
  const jump = (label: string, seq: number | null, enabled: boolean) => (
    <Button size="small" variant="quiet" disabled={!enabled} onClick={() => onChoose(seq)}>
      {label}
    </Button>
  );
  return (
    <Card
      title={run.kind === 'workflow' ? 'Transitions' : 'History'}
      aside={<PhaseLegend phases={['waiting', 'running']} />}
    >
      {run.lastSeq > pageSize && (
        <nav
          aria-label="Pages of transitions"
          className="flex flex-wrap items-center gap-x-1 border-b py-1 pr-2 pl-4"
        >
          <span className="mr-auto text-muted tabular-nums">
            {formatNumber(from)} to {formatNumber(last)} of {formatNumber(run.lastSeq)}
          </span>
          {jump('First', 1, from > 1)}
          {jump('Earlier', from - 1, from > 1)}
          {jump('Later', last + 1, last < run.lastSeq)}
          {jump('Latest', null, props.chosen !== null)}
        </nav>
      )}
      <Loaded live={live}>
        {({ items }) =>
          items.length > 0 ? (
            <Rows {...props} items={items} />
          ) : (
            <Empty title="No transitions">Each shows here as it is made.</Empty>
          )
        }
      </Loaded>
    </Card>
  );
}
