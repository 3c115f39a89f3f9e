import type { Fragment } from 'postgres';
import type { Queryable } from '../db/connect.ts';
import { WeirError } from '../errors.ts';

/** A subquery: the jobs with these ids, each with its state and what that state's table knows of it. */
export function locatedJobs(sql: Queryable, ids: readonly string[]): Fragment {
  return sql`(
    select j.*, f.finished_at, f.error, f.result, f.worker, r.worker_id,
      coalesce(r.claimed_at, f.started_at) as started_at,
      case
        when f.job_id is not null then f.state
        when r.job_id is not null then 'running'
        when d.job_id is not null or j.ready_at > clock_timestamp() then 'scheduled'
        else 'waiting'
      end as state
    from weir.jobs j
    left join lateral (select * from weir.finished where job_id = j.id limit 1) f on true
    left join lateral (select job_id from weir.delayed where job_id = j.id limit 1) d on true
    left join weir.running r on r.job_id = j.id
    where j.id = any(${ids as string[]}::bigint[]))`;
}

/** The columns of a `JobSummary`, from `locatedJobs` named `j`. */
export function summaryColumns(sql: Queryable): Fragment {
  return sql`
    j.id, j.name, j.queue, nullif(j.group_name, '') as "group", j.state, j.priority, j.cost as cost_units,
    coalesce(j.tags, '{}') as tags, j.spent_attempts, j.max_attempts, j.created_at, j.ready_at, j.started_at,
    j.finished_at, j.error as last_error`;
}

/** Whether the input of `j` is its own: a run's job is charged and fed by its run, and a hook's by its job. */
export function editable(sql: Queryable): Fragment {
  return sql`(j.run_id is null and j.name not like '%:failed')`;
}

/** The error for an id that names no job. */
export function noSuchJob(id: string): WeirError {
  return new WeirError(
    'not_found',
    `There is no job ${id}. It may have been deleted, or pruned after it finished.`,
  );
}
