import type { Batch, BatchStatus, MemberState } from '../batches/types.ts';
import type { JobSummary, Page } from '../jobs/types.ts';
import { type Call, fieldsOf, nullIfMissing, type Paging, paged } from './call.ts';

/** Follows, cancels and retries batches. */
export interface BatchControls {
  /** Null if there is none. */
  get(id: string): Promise<Batch | null>;
  /** Newest first. `search` finds part of the batch's or its job's name, in any case. */
  list(filter?: { status?: BatchStatus; name?: string; search?: string } & Paging): Promise<Page<Batch>>;
  /** The members that are still kept, in the order of their inputs. */
  jobs(id: string, filter?: { state?: MemberState } & Paging): Promise<Page<JobSummary>>;
  /** Cancels the members that have not finished. Running ones are aborted; this does not wait for them. */
  cancel(id: string): Promise<Batch>;
  /** Gives the failed members fresh attempts, and with `cancelled` the cancelled ones too. */
  retry(id: string, options?: { cancelled?: boolean }): Promise<Batch>;
}

/** The client's `batches`. */
export function batchControls(call: Call): BatchControls {
  return {
    get: (id) => nullIfMissing(call, 'batches.get', id),
    list: async (filter) => call('batches.list', paged(filter)),
    jobs: async (id, filter) => call('batches.jobs', { ...paged(filter), id }),
    cancel: (id) => call('batches.cancel', { id }),
    retry: async (id, options) => call('batches.retry', { ...fieldsOf(options), id }),
  };
}
