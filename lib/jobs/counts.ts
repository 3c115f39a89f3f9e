import { laneRows, readSummaryAge, summedLanes } from '../backlog/lanes.ts';
import { optionsObject } from '../config/validate.ts';
import type { Queryable } from '../db/connect.ts';
import { defineOperation } from '../operations/operation.ts';
import { earlyJobs, readBacklog } from './backlog.ts';
import { filterFields, type JobFilter, matching } from './filter.ts';
import { type JobCounts, type JobState, jobStates } from './types.ts';

/** The number of jobs of one handler in one queue and state. */
export interface HandlerCount {
  state: JobState;
  queue: string;
  name: string;
  jobs: number;
}

/** Counts from running totals, never from the jobs themselves. `exact` passes over the lanes even if they are many. */
export async function countByHandler(
  sql: Queryable,
  filter: Pick<JobFilter, 'queue' | 'name' | 'hide'> = {},
  { exact = false } = {},
): Promise<HandlerCount[]> {
  return sql<HandlerCount[]>`
    select state, queue, name, sum(jobs)::float8 as jobs from (
      select state, queue, name, jobs from weir.counts
      union all select 'waiting', queue, name, sum(waiting) from ${exact ? laneRows(sql) : summedLanes(sql)} l group by 2, 3
      union all select 'running', queue, name, 1 from weir.running
      union all select moved.state, queue, name, moved.jobs
        from ${earlyJobs(sql)} early, (values ('scheduled', 1), ('waiting', -1)) moved (state, jobs)
    ) counts where ${matching(sql, filter)} group by 1, 2, 3 having sum(jobs) > 0`;
}

/** Adds counts up by state. */
export function sumByState(counts: HandlerCount[]): Record<JobState, number> {
  const sums = Object.fromEntries(jobStates.map((state) => [state, 0])) as Record<JobState, number>;
  for (const { state, jobs } of counts) sums[state] += jobs;
  return sums;
}

/** How many jobs are in each state. */
export const countJobs = defineOperation({
  name: 'jobs.counts',
  role: 'viewer',
  input: optionsObject({ queue: filterFields.queue, name: filterFields.name, hide: filterFields.hide }),
  run: ({ sql }, filter): Promise<JobCounts> =>
    readBacklog(sql, async (tx) => {
      const [counts, age] = await Promise.all([countByHandler(tx, filter), readSummaryAge(tx)]);
      return { ...sumByState(counts), ...age };
    }),
});

/** The names of the jobs that exist or that the current config defines. */
export const listJobNames = defineOperation({
  name: 'jobs.names',
  role: 'viewer',
  input: optionsObject({}),
  run: ({ sql }): Promise<string[]> =>
    readBacklog(sql, async (tx) => {
      const defined = await tx<{ name: string }[]>`
        select name from weir.releases, jsonb_object_keys(settings->'handlers') as name
        where current and name not like '%:failed'`;
      return [...new Set([...defined, ...(await countByHandler(tx))].map(({ name }) => name))].sort();
    }),
});
