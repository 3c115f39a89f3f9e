import type { BulkAction, BulkPreview } from '../bulk/types.ts';
import type { JobVerb, Page } from '../jobs/types.ts';
import { type Call, fieldsOf, nullIfMissing, type Paging, paged } from './call.ts';
import { type ActionFilter, definite, type JobFilter } from './jobs.ts';

/** What may narrow a bulk action besides its filter. */
export interface BulkOptions {
  /** Only this many of the jobs that match. */
  sample?: number;
  /** From `preview`. */
  cutoff?: string;
}

type Start = (filter: ActionFilter, options?: BulkOptions) => Promise<BulkAction>;

/** Actions by filter that run in the background. Starting one resolves as soon as it is recorded. */
export interface BulkControls {
  /** How many jobs an action would change. */
  preview(verb: JobVerb, filter?: JobFilter): Promise<BulkPreview>;
  retry: Start;
  cancel: Start;
  delete: Start;
  /** Null if there is no such action. */
  get(id: string): Promise<BulkAction | null>;
  list(filter?: { status?: 'running' } & Paging): Promise<Page<BulkAction>>;
  /** What it has done stays done. */
  stop(id: string): Promise<BulkAction>;
}

/** The client's `bulk`. */
export function bulkControls(call: Call): BulkControls {
  const start =
    (verb: JobVerb): Start =>
    async (filter, options) =>
      call(`bulk.${verb}`, { ...fieldsOf(definite(filter)), ...fieldsOf(options) });
  return {
    preview: async (verb, filter) => call('bulk.preview', { ...fieldsOf(filter), verb }),
    retry: start('retry'),
    cancel: start('cancel'),
    delete: start('delete'),
    get: (id) => nullIfMissing(call, 'bulk.get', id),
    list: async (filter) => call('bulk.list', paged(filter)),
    stop: (id) => call('bulk.stop', { id }),
  };
}
