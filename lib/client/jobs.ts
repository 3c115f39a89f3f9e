import { WeirError } from '../errors.ts';
import type { Explanation, Job, JobState, JobSummary, Page } from '../jobs/types.ts';
import { operations } from '../operations/index.ts';
import { type Call, nullIfMissing, type Paging, paged } from './call.ts';

/** Jobs that match every field given. */
export interface JobFilter {
  state?: JobState;
  queue?: string;
  name?: string;
  group?: string;
  tag?: string;
}

/** A job's id, or a filter. An empty filter changes nothing unless it says `all: true`. */
type Target = string | (JobFilter & { all?: boolean });

/** Reads and changes jobs. */
export interface JobControls {
  /** Null if there is no such job. */
  get(id: string): Promise<Job | null>;
  list(filter?: JobFilter & Paging): Promise<Page<JobSummary>>;
  /** Why a job has not started. */
  explain(id: string): Promise<Explanation>;
  retry(target: Target): Promise<{ count: number }>;
  cancel(target: Target): Promise<{ count: number }>;
  delete(target: Target): Promise<{ count: number }>;
}

/** The client's `jobs`. */
export function jobControls(call: Call): JobControls {
  const { jobs } = operations;
  return {
    get: (id) => nullIfMissing(call, jobs.get, id),
    list: async (filter) => call(jobs.list, paged(filter)),
    explain: (id) => call(jobs.explain, { id }),
    retry: async (target) => call(jobs.retry, select(target)),
    cancel: async (target) => call(jobs.cancel, select(target)),
    delete: async (target) => call(jobs.delete, select(target)),
  };
}

/** A value that is undefined by mistake would widen a filter, such as from one tenant's jobs to everybody's. */
function select(target: Target): object {
  if (typeof target !== 'object') return { id: target };
  const [missing] =
    Object.entries(target ?? {}).find(([key, value]) => value === undefined && key !== 'all') ?? [];
  if (missing && !target.all) {
    throw new WeirError(
      'invalid',
      `The filter's ${missing} is undefined. Give it a value, leave it out, or add \`all: true\` to match any.`,
    );
  }
  return { filter: target };
}
