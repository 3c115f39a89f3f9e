'use client';

import type { CauseDetail } from '@/lib/failures/types.ts';
import type { JobPage } from '@/lib/jobs/types.ts';
import { BulkProgress } from '../bulk/bulk-progress.tsx';
import { ChartCard } from '../charts/chart-card.tsx';
import { RangeSelect, useRange } from '../charts/range.tsx';
import type { ChartSpec } from '../charts/series.ts';
import type { Wire } from '../data/api.ts';
import { jobPath, jobsPath, limitedPath } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { JobsTable } from '../jobs/jobs-table.tsx';
import { ScreenHeader } from '../shell/screen-header.tsx';
import { Unavailable } from '../shell/unavailable.tsx';
import { Card, MoreLink } from '../ui/card.tsx';
import { Fact, Facts } from '../ui/facts.tsx';
import { countOf, formatNumber } from '../ui/format.ts';
import { NameLink } from '../ui/name-link.tsx';
import { Notice } from '../ui/notice.tsx';
import { Stack } from '../ui/stack.tsx';
import { Loaded } from '../ui/states.tsx';
import { Moment } from '../ui/time.tsx';
import { causePath, RetryCause } from './cause.tsx';

type Detail = Wire<CauseDetail>;

const chart: ChartSpec<Detail['points'][number]> = {
  title: 'Failures per minute',
  unit: '/min',
  empty: 'None in this range',
  series: [{ label: 'Failed', tone: 'bad', filled: true, value: (point) => point.failedPerMinute }],
};

function CauseFacts({ cause }: { cause: Detail }) {
  const { name, queue, firstRelease, lastRelease } = cause;
  const release = (id: string | null) => id && <span className="font-mono text-xs">{id}</span>;
  return (
    <Facts>
      <Fact label="Handler">
        <NameLink href={jobsPath({ name })} name={name} className="text-accent" />
      </Fact>
      <Fact label="Queue">
        <NameLink href={limitedPath('queue', queue)} name={queue} className="text-accent" />
      </Fact>
      <Fact label="First seen">
        <Moment at={cause.firstSeenAt} />
      </Fact>
      <Fact label="Last seen">
        <Moment at={cause.lastSeenAt} />
      </Fact>
      <Fact label="First release">{firstRelease !== lastRelease && release(firstRelease)}</Fact>
      <Fact label={firstRelease === lastRelease ? 'Release' : 'Last release'}>{release(lastRelease)}</Fact>
    </Facts>
  );
}

function LatestJobs({ cause }: { cause: Detail }) {
  const filter = { state: 'failed', cause: cause.id } as const;
  const live = useLive<JobPage>('/jobs', { ...filter, limit: 10 });
  return (
    <Card
      title="Latest jobs"
      aside={<MoreLink href={jobsPath(filter)}>All {formatNumber(cause.jobs)}</MoreLink>}
    >
      <Loaded live={live}>{({ items }) => <JobsTable jobs={items} filter={filter} more={false} />}</Loaded>
    </Card>
  );
}

/** One cause of failure: since when, how often, an example, and its jobs. */
export function CauseScreen({ id }: { id: string }) {
  const live = useLive<CauseDetail>(causePath(id), { range: useRange() }, { keepPrevious: true });
  const cause = live.data;
  const cleared = cause?.jobs === 0;
  return (
    <>
      <ScreenHeader parent={{ href: '/failures', label: 'Failures' }} title={<bdi>{cause?.name ?? id}</bdi>}>
        {cause && (
          <>
            <RangeSelect />
            <RetryCause cause={cause} sampled disabled={cleared}>
              Retry a sample
            </RetryCause>
            <RetryCause cause={cause} variant="primary" disabled={cleared}>
              Retry all
            </RetryCause>
          </>
        )}
      </ScreenHeader>
      {cause ? (
        <>
          <Card label="Cause" className={cleared ? undefined : 'border-bad/50'}>
            <Notice tone={cleared ? 'good' : 'bad'} label={cleared ? 'Cleared' : 'Failed'}>
              <b>{cleared ? 'No job' : countOf(cause.jobs, 'job')}</b> {cleared && 'is left '}with{' '}
              <bdi className="font-mono text-xs">{cause.message}</bdi>
            </Notice>
          </Card>
          <BulkProgress />
          <div className="grid gap-3.5 lg:grid-cols-[minmax(0,1fr)_minmax(0,30%)]">
            <ChartCard chart={chart} metrics={live} />
            <CauseFacts cause={cause} />
          </div>
          {cause.latest?.error && (
            <Card
              title="Latest error"
              aside={<MoreLink href={jobPath(cause.latest.jobId)}>Job #{cause.latest.jobId}</MoreLink>}
            >
              <div className="pt-3.5">
                <Stack error={cause.latest.error} />
              </div>
            </Card>
          )}
          {!cleared && <LatestJobs cause={cause} />}
        </>
      ) : (
        <Unavailable noun="cause" error={live.error} />
      )}
    </>
  );
}
