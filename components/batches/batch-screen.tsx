'use client';

import type { BatchEvent, Batch as StoredBatch } from '@/lib/batches/types.ts';
import { batchPath, jobPath, jobsPath } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { ScreenHeader } from '../shell/screen-header.tsx';
import { Unavailable } from '../shell/unavailable.tsx';
import { Card } from '../ui/card.tsx';
import { formatDuration, formatNumber } from '../ui/format.ts';
import { NameLink } from '../ui/name-link.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { type Batch, BatchBar, BatchStatus, countDone, percentDone } from './batch.tsx';
import { BatchActions } from './batch-actions.tsx';
import { BatchMembers } from './batch-members.tsx';

const conditions: Record<BatchEvent, string> = {
  onSuccess: 'If all complete',
  onFailure: 'If any fails',
  onFinish: 'When it ends',
};

function Progress({ batch }: { batch: Batch }) {
  const { jobName, total, pending, createdAt, finishedAt } = batch;
  return (
    <div className="grid gap-2.5 px-4 pt-3 pb-4">
      <div className="flex flex-wrap items-baseline gap-x-2.5">
        <span className="font-semibold text-2xl tabular-nums tracking-tight">{percentDone(batch)}</span>{' '}
        <p className="mr-auto min-w-0 text-muted">
          {formatNumber(countDone(batch))} of {formatNumber(total)}{' '}
          <NameLink href={jobsPath({ name: jobName })} name={jobName} inSentence className="text-ink" />{' '}
          {total === 1 ? 'job' : 'jobs'} {pending > 0 ? 'finished' : 'completed'}
        </p>
        <p className="text-muted @max-2xl:w-full">
          Created <RelativeTime at={createdAt} />
          {finishedAt && `, took ${formatDuration(Date.parse(finishedAt) - Date.parse(createdAt))}`}
        </p>
      </div>
      <BatchBar batch={batch} className="h-2" />
    </div>
  );
}

function CompletionJobs({ batch: { completionJobs, finishedAt } }: { batch: Batch }) {
  if (completionJobs.length === 0) return null;
  return (
    <dl className="flex flex-wrap gap-x-10 gap-y-1.5 border-t px-4 py-2.5 @max-2xl:flex-col">
      {completionJobs.map(({ event, name, jobId }) => (
        <div key={event} className="flex min-w-0 max-w-full gap-2">
          <dt className="shrink-0 text-muted @max-2xl:w-24">{conditions[event]}</dt>
          <dd className="flex min-w-0 gap-1.5">
            {jobId ? (
              <NameLink href={jobPath(jobId)} name={name} className="font-medium" />
            ) : (
              <bdi className="truncate">{name}</bdi>
            )}{' '}
            <span className="shrink-0 text-muted">{jobId ? `#${jobId}` : finishedAt && 'not enqueued'}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** How far is this batch, and what failed? */
export function BatchScreen({ id }: { id: string }) {
  const { data: batch, error } = useLive<StoredBatch>(batchPath(id));
  return (
    <>
      <ScreenHeader
        parent={{ href: '/batches', label: 'Batches' }}
        title={
          <>
            {batch && <bdi>{batch.name}</bdi>} #{id}
          </>
        }
        status={batch && <BatchStatus batch={batch} />}
      >
        {batch && batch.status !== 'completed' && <BatchActions batch={batch} />}
      </ScreenHeader>
      {batch ? (
        <>
          <Card label="Progress">
            <Progress batch={batch} />
            <CompletionJobs batch={batch} />
          </Card>
          <BatchMembers batch={batch} />
        </>
      ) : (
        <Unavailable noun="batch" error={error} />
      )}
    </>
  );
}
