import type { JobState, JobSummary } from '@/lib/jobs/types.ts';
import type { Wire } from '../data/api.ts';
import { Code, Empty } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { jobColumns } from './job-columns.tsx';
import type { JobsFilter } from './search-params.ts';

const { job, state, error, queue, group, tags, cost, attempts, took, when, retry } = jobColumns;
const timed = (header: string) => ({ ...when, header });

/** Where there is no room for the error's own column. */
const jobAboveError: Column<Wire<JobSummary>> = {
  ...job,
  cell: (item) => (
    <div className="@max-2xl:py-1">
      {job.cell(item)}
      <p className="truncate font-mono text-muted text-xs @2xl:hidden">
        <bdi>{item.lastError}</bdi>
      </p>
    </div>
  ),
};

const columnsByState: Record<JobState | 'all', Column<Wire<JobSummary>>[]> = {
  all: [job, state, queue, group, tags, cost, took, { ...when, from: 'sm' }],
  scheduled: [job, queue, group, tags, cost, attempts, timed('Due'), { ...retry, width: 'w-26' }],
  waiting: [job, queue, group, tags, cost, attempts, timed('Ready')],
  running: [job, queue, group, tags, cost, attempts, timed('Started')],
  completed: [job, queue, group, tags, cost, took, timed('Finished')],
  failed: [
    jobAboveError,
    error,
    { ...queue, from: 'lg' },
    attempts,
    { ...timed('Failed'), from: 'sm' },
    retry,
  ],
  cancelled: [job, queue, group, tags, cost, timed('Cancelled'), retry],
};

function NoJobs({ filter: { state, ...rest }, more }: { filter: JobsFilter; more: boolean }) {
  if (more) {
    return (
      <Empty title="No match on this page">
        Each page searches a bounded number of jobs. Go on to the next one.
      </Empty>
    );
  }
  const kind = state ? `${state} jobs` : 'jobs';
  if (Object.values(rest).some(Boolean)) {
    return <Empty title={`No ${kind} match`}>Filters match a whole value, in its exact case.</Empty>;
  }
  if (state) return <Empty title={`No ${kind}`}>They appear here as soon as there are any.</Empty>;
  return (
    <Empty title="No jobs yet">
      Enqueue one from your application with <Code>weir.enqueue(job, input)</Code>.
    </Empty>
  );
}

interface JobsTableProps {
  jobs: Wire<JobSummary>[];
  filter: JobsFilter;
  /** Whether there is a next page. */
  more: boolean;
}

/** A page of jobs, with the columns that suit their state. */
export function JobsTable({ jobs, filter, more }: JobsTableProps) {
  return (
    <Table
      label="Jobs"
      columns={columnsByState[filter.state ?? 'all']}
      items={jobs}
      keyOf={({ id }) => id}
      // A finger cannot hover, and could not hit a row that keeps moving.
      still={matchMedia('(hover: none)').matches}
      empty={<NoJobs filter={filter} more={more} />}
    />
  );
}
