import type { Fragment } from 'postgres';
import type { Queryable } from '../db/connect.ts';
import type { Role } from '../operations/operation.ts';
import { locatedJobs } from './summary.ts';
import type { JobState, JobVerb } from './types.ts';

/** Something that can be done to one job, or to all that match a filter. */
export interface JobAction {
  done: string;
  role: Role;
  /** The states it applies to, in the order that jobs pass through them. */
  states: JobState[];
  /** What a filter with no state means, if not all of `states`. */
  defaultStates?: JobState[];
  /** The state it leaves a job in; null if the job is gone. */
  leaves: JobState | null;
  /** What to tell someone who asks for it in another state. */
  advice: string;
}

/** Each action, by its verb. */
export const jobActions: Record<JobVerb, JobAction> = {
  retry: {
    done: 'retried',
    role: 'operator',
    states: ['failed', 'cancelled', 'completed', 'scheduled'],
    defaultStates: ['failed'],
    leaves: 'waiting',
    advice: 'Only finished and scheduled jobs can be retried.',
  },
  cancel: {
    done: 'cancelled',
    role: 'operator',
    states: ['scheduled', 'waiting', 'running'],
    leaves: 'cancelled',
    advice: 'Only scheduled, waiting and running jobs can be cancelled.',
  },
  delete: {
    done: 'deleted',
    role: 'admin',
    states: ['scheduled', 'waiting', 'failed', 'completed', 'cancelled'],
    leaves: null,
    advice: 'Cancel a running job first, and delete it once it has stopped.',
  },
};

/** A query for the `count` of jobs changed, among those of `ids` that still meet the condition. */
export function applyAction(sql: Queryable, verb: JobVerb, ids: string[], condition: Fragment): Fragment {
  return sql`
    select weir.${sql(`${verb}_jobs`)}(array(
      select id from ${locatedJobs(sql, ids)} j
      where ${condition} and not (state = 'running' and id in (select job_id from weir.cancellations))
    ))::int as count`;
}
