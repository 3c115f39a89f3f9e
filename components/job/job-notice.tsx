import type { Explanation, Job } from '@/lib/jobs/types.ts';
import type { Wire } from '../data/api.ts';
import { jobPath, limitedPath, namedPath } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { causePath } from '../failures/cause.tsx';
import { EditLimits } from '../limits/limits-dialog.tsx';
import { describeWait } from '../limits/wait-reasons.ts';
import { EditPool } from '../pools/pool-dialog.tsx';
import { ButtonLink } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { countOf, formatPercent } from '../ui/format.ts';
import { MeterBar } from '../ui/meter.tsx';
import { Notice } from '../ui/notice.tsx';
import { Sentence } from '../ui/states.tsx';
import { useHeldUnderDialog } from '../ui/use-held.ts';

function WhyItWaits({ id }: { id: string }) {
  const { data: latest, error } = useLive<Explanation>(`${jobPath(id)}/explain`);
  const data = useHeldUnderDialog(latest);
  if (!data) {
    return (
      <Notice tone="muted" label={error ? 'Unknown' : 'Checking'}>
        {error?.message}
      </Notice>
    );
  }
  const { reason, message, blocker, run } = data;
  return (
    <Notice
      {...describeWait(data)}
      actions={
        run ? (
          <ButtonLink href={namedPath(`${run.kind}s`, run.id)}>Open {run.kind}</ButtonLink>
        ) : (
          blocker && (
            <>
              <ButtonLink href={limitedPath(blocker.scope, blocker.name)}>Open {blocker.scope}</ButtonLink>
              {blocker.scope === 'pool'
                ? data.atMaximum && <EditPool name={blocker.name} raise />
                : !reason.endsWith('_paused') && <EditLimits scope={blocker.scope} name={blocker.name} />}
            </>
          )
        )
      }
    >
      <Sentence text={message} />
    </Notice>
  );
}

/** Why a job waits, how far it has got, or what it failed with. */
export function JobNotice({ job: latest }: { job: Wire<Job> }) {
  const job = useHeldUnderDialog(latest);
  if (job.state === 'waiting' || job.state === 'scheduled') {
    return (
      <Card label="Why it waits">
        <WhyItWaits id={job.id} />
      </Card>
    );
  }
  if (job.state === 'running' && latest.progress !== null) {
    return (
      <Card label="Progress">
        <div className="flex h-11.5 items-center gap-3 px-4">
          <span className="w-20 shrink-0 font-medium tabular-nums">
            {formatPercent(latest.progress)} done
          </span>
          <MeterBar used={latest.progress} limit={1} soft />
        </div>
      </Card>
    );
  }
  if (job.state !== 'failed') return null;
  return (
    <Card label="Why it failed" className="border-bad/50">
      <Notice
        tone="bad"
        label="Gave up"
        actions={job.cause && <ButtonLink href={causePath(job.cause)}>Similar failures</ButtonLink>}
      >
        <bdi className="font-mono text-xs">{job.lastError}</bdi>{' '}
        {job.spentAttempts > 0 && (
          <span className="text-muted">after {countOf(job.spentAttempts, 'attempt')}</span>
        )}
      </Notice>
    </Card>
  );
}
