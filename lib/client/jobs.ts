import { WeirError } from '../errors.ts';
import type { Key } from '../jobs/keys.ts';
import type { Explanation, Job, JobPage, JobState } from '../jobs/types.ts';
import type { Duration } from '../units.ts';
import { type Call, fieldsOf, nullIfMissing, type Paging, paged } from './call.ts';

/** Jobs that match every field given. */
export interface JobFilter {
  state?: JobState;
  queue?: string;
  name?: string;
  group?: string;
  tag?: string;
  /** The id of a cause of failure, from `failures.list`. */
  cause?: string;
  /** A time, or how long ago. It is compared with when a job finished, started, or is or was due. */
  since?: Date | Duration;
  until?: Date | Duration;
  /** A field of the input and its value, such as `'customer.id=42'`. */
  input?: string;
  /** Names of jobs to leave out. */
  hide?: string | string[];
}

/** An empty filter changes nothing unless it says `all: true`. */
export type ActionFilter = JobFilter & { all?: boolean };

/** A job's id, or a filter. */
type Target = string | ActionFilter;

/** Reads and changes jobs. */
export interface JobControls {
  /** Null if there is no such job. */
  get(id: string): Promise<Job | null>;
  list(filter?: JobFilter & Paging): Promise<JobPage>;
  /** Why a job has not started. */
  explain(id: string): Promise<Explanation>;
  retry(target: Target): Promise<{ count: number }>;
  /** Gives a finished or scheduled job another input, and runs it now. */
  edit(id: string, input: unknown): Promise<{ count: number }>;
  /** Says how an at-most-once call with an unknown outcome ended. */
  resolve(
    id: string,
    outcome: { happened: boolean; key?: Key; result?: unknown },
  ): Promise<{ key: string; happened: boolean }>;
  cancel(target: Target): Promise<{ count: number }>;
  delete(target: Target): Promise<{ count: number }>;
}

/** The client's `jobs`. */
export function jobControls(call: Call): JobControls {
  return {
    get: (id) => nullIfMissing(call, 'jobs.get', id),
    list: async (filter) => call('jobs.list', paged(filter)),
    explain: (id) => call('jobs.explain', { id }),
    retry: async (target) => call('jobs.retry', select(target)),
    edit: (id, input) => call('jobs.edit', { id, input }),
    resolve: async (id, outcome) => call('jobs.resolve', { ...fieldsOf(outcome), id }),
    cancel: async (target) => call('jobs.cancel', select(target)),
    delete: async (target) => call('jobs.delete', select(target)),
  };
}

const select = (target: Target) =>
  typeof target === 'object' ? { filter: definite(target) } : { id: target };

/** A value that is undefined by mistake would widen a filter, such as from one tenant's jobs to everybody's. */
export function definite(target: ActionFilter): ActionFilter {
  const [missing] =
    Object.entries(target ?? {}).find(([key, value]) => value === undefined && key !== 'all') ?? [];
  if (missing && !target.all) {
    throw new WeirError(
      'invalid',
      `The filter's ${missing} is undefined. Give it a value, leave it out, or add \`all: true\` to match any.`,
    );
  }
  return target;
}
