import Link from 'next/link';
import type { JobSummary } from '@/lib/jobs/types.ts';
import type { Wire } from '../data/api.ts';
import { jobPath, limitedPath } from '../data/paths.ts';
import { blank } from '../ui/blank.tsx';
import { formatDuration, formatNumber, isolate } from '../ui/format.ts';
import { NameLink } from '../ui/name-link.tsx';
import { Status } from '../ui/status.tsx';
import type { Column } from '../ui/table.tsx';
import { Elapsed, RelativeTime } from '../ui/time.tsx';
import { RetryJob } from './job-actions.tsx';
import { isParked, stateLooks } from './job-states.ts';

/** The columns that tables of jobs choose from. */
export const jobColumns = {
  job: {
    header: 'Job',
    cell: ({ id, name }) => (
      <Link
        href={jobPath(id)}
        prefetch={false}
        title={name}
        className="group flex w-fit max-w-full gap-1.5 rounded-sm"
      >
        <bdi className="truncate font-medium decoration-line-strong underline-offset-4 group-hover:underline">
          {name}
        </bdi>{' '}
        <span className="text-muted">#{id}</span>
      </Link>
    ),
  },
  state: {
    header: 'State',
    width: 'w-25 @2xl:w-28',
    cell: ({ state }) => (
      <div className="flex">
        <Status tone={stateLooks[state].tone}>{stateLooks[state].label}</Status>
      </div>
    ),
  },
  error: {
    header: 'Error',
    width: 'w-[34%] @5xl:w-[40%]',
    from: 'md',
    cell: ({ lastError }) => (
      <bdi title={lastError ?? undefined} className="font-mono text-xs">
        {lastError}
      </bdi>
    ),
  },
  queue: {
    header: 'Queue',
    width: 'w-28 @5xl:w-34',
    from: 'md',
    cell: ({ queue }) => (
      <NameLink href={limitedPath('queue', queue)} name={queue} className="text-muted hover:text-ink" />
    ),
  },
  group: {
    header: 'Group',
    width: 'w-36 @5xl:w-40',
    from: 'lg',
    cell: ({ group }) =>
      group ? (
        <NameLink href={limitedPath('group', group)} name={group} className="text-muted hover:text-ink" />
      ) : (
        blank
      ),
  },
  tags: {
    header: 'Tags',
    width: 'w-[15%]',
    from: 'xl',
    cell: ({ tags }) =>
      tags.length === 0 ? (
        blank
      ) : (
        <span title={tags.join(', ')} className="text-muted">
          {tags.map(isolate).join(', ')}
        </span>
      ),
  },
  cost: {
    header: 'Cost',
    width: 'w-16',
    align: 'end',
    from: 'lg',
    cell: (job) => formatNumber(job.costUnits),
  },
  attempts: {
    header: 'Attempts',
    width: 'w-22',
    align: 'end',
    from: 'xl',
    cell: ({ spentAttempts, maxAttempts }) => (
      <span title="Failed attempts, of the most allowed">
        {spentAttempts} <span className="text-muted">/ {maxAttempts}</span>
      </span>
    ),
  },
  took: {
    header: 'Took',
    width: 'w-22',
    align: 'end',
    from: 'lg',
    cell: ({ state, startedAt, finishedAt }, gone) => {
      if (startedAt && finishedAt) return formatDuration(Date.parse(finishedAt) - Date.parse(startedAt));
      return startedAt && state === 'running' && !gone ? <Elapsed since={startedAt} /> : blank;
    },
  },
  when: {
    header: 'When',
    width: 'w-23 @2xl:w-26',
    align: 'end',
    cell: ({ state, readyAt, startedAt, finishedAt }) => (
      <span className="text-muted">
        {isParked({ state, readyAt }) ? (
          'with its run'
        ) : (
          <RelativeTime
            at={finishedAt ?? ((state === 'running' && startedAt) || readyAt)}
            future={state === 'scheduled'}
          />
        )}
      </span>
    ),
  },
  retry: {
    header: 'Actions',
    unlabelled: true,
    width: 'w-20 @2xl:w-26',
    cell: (job, gone) => (
      <div className="flex justify-end">
        <RetryJob job={job} size="small" disabled={gone || isParked(job)} />
      </div>
    ),
  },
} satisfies Record<string, Column<Wire<JobSummary>>>;
