'use client';

import { useQueryStates } from 'nuqs';
import type { JobCounts, JobPage } from '@/lib/jobs/types.ts';
import { BulkButtons } from '../bulk/bulk-buttons.tsx';
import { BulkProgress } from '../bulk/bulk-progress.tsx';
import { useLive } from '../data/use-live.ts';
import { WaitingAgeNote } from '../limits/waiting-age.tsx';
import { ScreenHeader } from '../shell/screen-header.tsx';
import { Card } from '../ui/card.tsx';
import { countOf } from '../ui/format.ts';
import { Pager } from '../ui/pager.tsx';
import { Loaded } from '../ui/states.tsx';
import { EnqueueJob } from './enqueue-job.tsx';
import { HandlerCharts } from './handler-charts.tsx';
import { JobFilters } from './job-filters.tsx';
import { JobsTable } from './jobs-table.tsx';
import { type JobsFilter, jobsParams } from './search-params.ts';
import { StateTabs } from './state-tabs.tsx';

const byState = ({ waitingAgeMs: _, ...states }: JobCounts) => states;

/** Jobs by state, filtered and paged. */
export function JobsScreen() {
  const [{ cursor, ...filter }, setParams] = useQueryStates(jobsParams, { history: 'push' });
  const { state, queue, name, hide, ...uncounted } = filter;
  const live = useLive<JobPage>('/jobs', { ...filter, cursor, limit: 50 });
  const counts = useLive<JobCounts>('/jobs/counts', { queue, name, hide }, { keepPrevious: true });
  const narrow = (change: JobsFilter) => setParams({ ...change, cursor: null });
  const page = live.data;

  return (
    <>
      <ScreenHeader title="Jobs">
        <EnqueueJob name={name} />
      </ScreenHeader>
      <BulkProgress />
      <StateTabs
        current={state}
        counts={counts.data && byState(counts.data)}
        onChange={(next) => narrow({ state: next })}
      />
      <WaitingAgeNote of={counts.data} />
      <JobFilters filter={filter} onChange={narrow}>
        <BulkButtons
          filter={filter}
          disabled={!page || (!cursor && !page.nextCursor && page.items.length === 0)}
        />
      </JobFilters>
      {name && <HandlerCharts filter={filter} />}
      <Card>
        <Loaded live={live}>
          {({ items, nextCursor }) => (
            <JobsTable key={live.source} jobs={items} filter={filter} more={nextCursor !== null} />
          )}
        </Loaded>
      </Card>
      <div className="flex flex-wrap items-center justify-end gap-x-4 gap-y-2 empty:hidden">
        {Object.values(uncounted).some(Boolean) && (
          <p className="mr-auto text-muted text-xs">
            {page?.searched && (
              <span className="text-ink">
                This page searched {countOf(page.searched, 'job')}; Next searches further.{' '}
              </span>
            )}
            The counts at the top follow only the name, the queue and hidden handlers.
          </p>
        )}
        <Pager
          cursor={cursor}
          nextCursor={page?.nextCursor}
          onChange={(next) => setParams({ cursor: next }, { scroll: true })}
        />
      </div>
    </>
  );
}
