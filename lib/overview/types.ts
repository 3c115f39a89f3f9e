import type { Finding } from '../alerts/types.ts';
import type { Explanation, JobState, WaitingAge } from '../jobs/types.ts';
import type { LimitedStatus, Scope } from '../limits/types.ts';
import type { PoolSummary } from '../pools/types.ts';

export interface QueueStatus extends LimitedStatus {
  scheduled: number;
  failed: number;
  /** Why its oldest waiting job has not started. */
  heldBackBy: Explanation | null;
  oldestWaitMs: number | null;
  /** Jobs finished per minute, lately. */
  perMinute: number;
  /** Jobs finished in each of the last fifteen minutes, oldest first. */
  trend: number[];
  /** Time to clear at the recent drain rate less the arrival rate; null with nothing waiting. */
  clearsInMs: number | 'not_clearing' | null;
}

export interface GroupStatus extends LimitedStatus {
  heldBackBy: Explanation | null;
  oldestWaitMs: number | null;
}

/** Something an operator should look at, with what its sentence and its action need. */
export type Attention =
  | Exclude<Finding, { kind: 'failed_jobs' }>
  | { kind: 'failing'; name: string; jobs: number; error: string; since: Date }
  | { kind: 'at_budget' | 'at_rate'; scope: Scope; name: string; waiting: number; oldestWaitMs: number }
  | { kind: 'start_failed'; pool: string; host: string; error: string }
  | { kind: 'undelivered'; channel: string; error: string };

/** The counts beside the dashboard's links. */
export interface Badges {
  /** Failed jobs. */
  failures: number;
  /** Runs that are held over budget. */
  workflows: number;
  machines: number;
  /** Open alerts that are not silenced. */
  alerts: number;
}

export interface Overview extends WaitingAge {
  /** The database's clock. */
  now: Date;
  attention: Attention[];
  jobs: Record<JobState, number>;
  slots: { inUse: number; total: number; workers: number; hosts: number };
  pools: PoolSummary[];
  queues: QueueStatus[];
  busiestGroups: GroupStatus[];
  /** Groups with waiting or running jobs. */
  activeGroups: number;
}
