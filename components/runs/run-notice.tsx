import { ChevronRight } from 'lucide-react';
import type { Explanation } from '@/lib/jobs/types.ts';
import { jobPath } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { ButtonLink } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { Notice } from '../ui/notice.tsx';
import { Stack } from '../ui/stack.tsx';
import { Sentence } from '../ui/states.tsx';
import { HoldNotice } from './hold-notice.tsx';
import { lookOf, type Run, runPath } from './run.ts';

function Failure({ run, error }: { run: Run; error: NonNullable<Run['error']> }) {
  const child = run.related.find(({ id }) => id === error.childId);
  return (
    <Card label="Why it failed" className="border-bad/50">
      <Notice
        tone="bad"
        label={run.finishedAt ? 'Failed' : 'Failing'}
        actions={
          child ? (
            <ButtonLink href={runPath(child)}>Open #{child.id}</ButtonLink>
          ) : (
            error.jobId && <ButtonLink href={jobPath(error.jobId)}>Open job</ButtonLink>
          )
        }
      >
        <bdi className="font-mono text-xs">{error.message || error.name}</bdi>{' '}
        {error.step !== null && !error.message.includes(`"${error.step}"`) && (
          <span className="text-muted">
            in <bdi>{error.step}</bdi>
          </span>
        )}
      </Notice>
      {error.stack && (
        <details className="group border-t">
          <summary className="flex list-none items-center gap-2 rounded-b-card px-4 py-2 text-muted -outline-offset-2 hover:text-ink [&::-webkit-details-marker]:hidden">
            <ChevronRight className="size-3.5 transition-transform group-open:rotate-90" />
            Stack
          </summary>
          <Stack error={error} />
        </details>
      )}
    </Card>
  );
}

/** Reasons that tell nobody anything: the job is running, or about to. */
const unremarkable: Explanation['reason'][] = ['not_waiting', 'next_in_line'];

function Wait({ run, sentence }: { run: Run; sentence: string }) {
  const jobId = run.paused || !run.outline ? null : run.awaitedJobId;
  const { data } = useLive<Explanation>(`${jobPath(jobId ?? '')}/explain`, {}, { enabled: jobId !== null });
  const obstacle = jobId !== null && data && !unremarkable.includes(data.reason) && data.message;
  return (
    <Card label="What it waits for" className={run.stuck ? 'border-warn' : undefined}>
      <Notice
        {...(run.ending ? { tone: 'accent', label: 'Compensating' } : lookOf(run))}
        actions={obstacle && <ButtonLink href={jobPath(jobId)}>Open job</ButtonLink>}
      >
        {sentence}{' '}
        {obstacle && (
          <span className="text-muted">
            <Sentence text={obstacle} />
          </span>
        )}
      </Notice>
    </Card>
  );
}

/** Why a run is held, what it failed with, or what it waits for. */
export function RunNotices({ run }: { run: Run }) {
  const { hold, error, waitingFor } = run;
  return (
    <>
      {error && run.status !== 'completed' && <Failure run={run} error={error} />}
      {hold ? <HoldNotice run={run} hold={hold} /> : waitingFor && <Wait run={run} sentence={waitingFor} />}
    </>
  );
}
