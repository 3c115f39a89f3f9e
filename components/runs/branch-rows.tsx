import { clsx } from 'clsx';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import Link from 'next/link';
import { useState } from 'react';
import {
  type Branch,
  type BranchOutcome,
  type BranchPage,
  branchOutcomes,
  type Transition,
} from '@/lib/runs/read/types.ts';
import type { Wire } from '../data/api.ts';
import { jobPath } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { Button } from '../ui/button.tsx';
import { formatNumber } from '../ui/format.ts';
import { type Tone, toneText } from '../ui/status.tsx';
import { type Run, runPath } from './run.ts';
import { RunLink } from './run-link.tsx';
import { WaterfallNote, WaterfallRow } from './waterfall-row.tsx';

const pageSize = 12;

const tones: Record<string, Tone> = { failed: 'bad', timeout: 'bad', crashed: 'bad', over_budget: 'warn' };
const toneOf = (status: string, otherwise: Tone) => tones[status] ?? otherwise;

function Name({ branch, single }: { branch: Wire<Branch>; single: boolean }) {
  if (branch.child) return <RunLink run={branch.child} />;
  const name = branch.label ?? (single ? 'job' : `item ${formatNumber(branch.item + 1)}`);
  if (!branch.jobId) return <bdi className="shrink-0">{name}</bdi>;
  return (
    <Link
      href={jobPath(branch.jobId)}
      prefetch={false}
      className="max-w-full shrink-0 truncate rounded-sm decoration-line-strong underline-offset-4 hover:underline"
    >
      <bdi>{name}</bdi>
    </Link>
  );
}

/** A row for each attempt that did not complete, then one for how the branch stands. */
function Attempts({ branch, transition }: { branch: Wire<Branch>; transition: Wire<Transition> }) {
  const { status, startedAt, finishedAt, attempts, value } = branch;
  const ended = status === 'failed' || status === 'cancelled';
  const earlier = attempts.filter((attempt) => !(ended && attempt.startedAt === startedAt));
  const line = (remark: string | null, tone: Tone) => (
    <div className="flex items-center gap-1.5">
      <Name branch={branch} single={transition.items === 1 && transition.kind !== 'forEach'} />
      <bdi title={remark ?? undefined} className={clsx('truncate', toneText[tone])}>
        {remark}
      </bdi>
    </div>
  );
  const standing = status === 'completed' || status === 'running' ? null : status.replace('_', ' ');
  const subject = value === null ? null : typeof value === 'string' ? value : `(${JSON.stringify(value)})`;
  const again = earlier.length > 0 ? `attempt ${earlier.length + 1}` : null;
  return (
    <>
      {earlier.map(({ outcome, error, readyAt, startedAt, finishedAt }) => (
        <WaterfallRow
          minor
          key={startedAt}
          span={{ from: readyAt, startedAt, finishedAt, to: finishedAt, tone: toneOf(outcome, 'muted') }}
        >
          {line(error ?? outcome, toneOf(outcome, 'muted'))}
        </WaterfallRow>
      ))}
      <WaterfallRow
        minor
        cost={formatNumber(branch.cost)}
        span={{
          from: earlier.at(-1)?.finishedAt ?? transition.enteredAt,
          startedAt,
          finishedAt,
          to: finishedAt,
          tone: toneOf(status, status === 'cancelled' ? 'muted' : 'accent'),
        }}
      >
        {line(
          (status === 'failed' ? branch.error : null) ?? standing ?? again ?? subject,
          toneOf(status, 'muted'),
        )}
      </WaterfallRow>
    </>
  );
}

/** The jobs and child runs of one transition, a page at a time. */
export function BranchRows({ run, transition }: { run: Run; transition: Wire<Transition> }) {
  const [outcome, setOutcome] = useState<BranchOutcome | null>(null);
  const [cursors, setCursors] = useState<string[]>([]);
  const { data, error } = useLive<BranchPage>(
    runPath(run, `/transitions/${transition.seq}/branches`),
    { outcome, cursor: cursors.at(-1), limit: pageSize },
    { keepPrevious: true },
  );
  if (!data) return <WaterfallNote>{error?.message ?? 'Loading…'}</WaterfallNote>;
  const { items, counts, nextCursor } = data;
  const total = Object.values(counts).reduce((sum, count) => sum + count);
  if (total === 0) return <WaterfallNote>It waits for none of them. They are under Children.</WaterfallNote>;
  return (
    <>
      {items.map((branch) => (
        <Attempts key={branch.item} branch={branch} transition={transition} />
      ))}
      {total > pageSize && (
        <WaterfallNote>
          <div className="flex flex-wrap items-center gap-x-1">
            <Button
              variant="quiet"
              size="small"
              aria-label="Earlier items"
              disabled={cursors.length === 0}
              onClick={() => setCursors(cursors.slice(0, -1))}
              className="-ml-2.5"
            >
              <ChevronLeft />
            </Button>
            <Button
              variant="quiet"
              size="small"
              aria-label="Later items"
              disabled={!nextCursor}
              onClick={() => nextCursor && setCursors([...cursors, nextCursor])}
            >
              <ChevronRight />
            </Button>
            {[null, ...branchOutcomes.filter((each) => counts[each] > 0 || each === outcome)].map((each) => (
              <Button
                key={each}
                variant="quiet"
                size="small"
                aria-pressed={each === outcome}
                className="font-normal aria-pressed:bg-well aria-pressed:text-ink"
                onClick={() => {
                  setOutcome(each);
                  setCursors([]);
                }}
              >
                {each ? `${formatNumber(counts[each])} ${each}` : `All ${formatNumber(total)}`}
              </Button>
            ))}
          </div>
        </WaterfallNote>
      )}
    </>
  );
}
