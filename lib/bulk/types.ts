import type { JobVerb } from '../jobs/types.ts';

/** A retry, cancellation or deletion of the jobs that match a filter. */
export interface BulkAction {
  id: string;
  verb: JobVerb;
  /** The jobs it is for, such as `jobs with name sync-invoice`. */
  description: string;
  status: 'running' | 'completed' | 'stopped';
  /** The jobs changed so far. */
  count: number;
  /** How many matched at its cut-off; null if there were too many to count first. */
  total: number | null;
  actor: string;
  /** Why its last batch failed, while it waits to be tried again. */
  error: string | null;
  createdAt: Date;
  finishedAt: Date | null;
}

/** What a bulk action would change. */
export interface BulkPreview {
  count: number;
  /** False if counting was given up: there may be more. */
  exact: boolean;
  /** Limits an action to the jobs that were counted, and makes asking for it twice the same as once. */
  cutoff: string;
}
