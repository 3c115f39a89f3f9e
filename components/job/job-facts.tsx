import Link from 'next/link';
import type { Job } from '@/lib/jobs/types.ts';
import type { Wire } from '../data/api.ts';
import { batchPath, jobsPath, limitedPath, namedPath } from '../data/paths.ts';
import { isParked } from '../jobs/job-states.ts';
import { Fact, Facts } from '../ui/facts.tsx';
import { countOf, formatNumber, formatPercent } from '../ui/format.ts';
import { NameLink } from '../ui/name-link.tsx';
import { Moment } from '../ui/time.tsx';

/** Where a job belongs, what it weighs and when things happened to it. */
export function JobFacts({ job }: { job: Wire<Job> }) {
  const { run, batchId } = job;
  return (
    <Facts>
      <Fact label="Handler">
        <NameLink href={jobsPath({ name: job.name })} name={job.name} className="text-accent" />
      </Fact>
      <Fact label={run?.kind === 'machine' ? 'Machine' : 'Workflow run'}>
        {run && (
          <NameLink
            href={namedPath(`${run.kind}s`, run.id)}
            name={`${run.name} #${run.id}`}
            className="text-accent"
          />
        )}
      </Fact>
      <Fact label="Batch">
        {batchId && <NameLink href={batchPath(batchId)} name={`#${batchId}`} className="text-accent" />}
      </Fact>
      <Fact label="Queue">
        <NameLink href={limitedPath('queue', job.queue)} name={job.queue} className="text-accent" />
      </Fact>
      <Fact label="Group">
        {job.group && (
          <NameLink href={limitedPath('group', job.group)} name={job.group} className="text-accent" />
        )}
      </Fact>
      <Fact label="Cost">{countOf(job.costUnits, 'cost unit')}</Fact>
      <Fact label="Concurrency limit">{job.concurrencyLimit && formatNumber(job.concurrencyLimit)}</Fact>
      <Fact label="Priority">{String(job.priority)}</Fact>
      <Fact label="Failed attempts">
        {job.spentAttempts} <span className="text-muted">of {job.maxAttempts} allowed</span>
      </Fact>
      <Fact label="Progress">
        {job.state !== 'running' &&
          job.state !== 'completed' &&
          job.progress !== null &&
          `Reached ${formatPercent(job.progress)}`}
      </Fact>
      <Fact label="Enqueued">
        <Moment at={job.createdAt} />
      </Fact>
      <Fact label="Due">
        {job.state === 'scheduled' &&
          (isParked(job) ? 'When its run goes on' : <Moment at={job.readyAt} future />)}
      </Fact>
      <Fact label="Finished">{job.finishedAt && <Moment at={job.finishedAt} />}</Fact>
      <Fact label="Tags">
        {job.tags.length > 0 && (
          <span className="flex flex-wrap gap-1">
            {[...new Set(job.tags)].map((tag) => (
              <Link
                key={tag}
                href={jobsPath({ tag })}
                prefetch={false}
                title={tag}
                className="-my-0.5 truncate rounded-md border px-1.5 text-xs leading-5.5 hover:bg-well"
              >
                <bdi>{tag}</bdi>
              </Link>
            ))}
          </span>
        )}
      </Fact>
    </Facts>
  );
}
