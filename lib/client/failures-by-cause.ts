import type { CauseDetail, CauseOrder, CauseSummary } from '../failures/types.ts';
import type { Page } from '../jobs/types.ts';
import type { Range } from '../metrics/types.ts';
import { type Call, fieldsOf, nullIfMissing, type Paging, paged } from './call.ts';
import type { JobFilter } from './jobs.ts';

/** Which causes to list. */
export interface CauseFilter extends Pick<JobFilter, 'queue' | 'name' | 'hide'> {
  /** Part of the message or of the handler's name. */
  search?: string;
  sort?: CauseOrder;
  /** How far back each trend goes. */
  range?: Range;
}

/** Failed jobs, grouped by cause. */
export interface FailureControls {
  list(filter?: CauseFilter & Paging): Promise<Page<CauseSummary>>;
  /** Null if there is no such cause. */
  get(id: string): Promise<CauseDetail | null>;
  /** Retries a cause's failed jobs, or only the latest `sample` of them. */
  retry(id: string, options?: { sample?: number }): Promise<{ count: number }>;
}

/** The client's `failures`. */
export function failureControls(call: Call): FailureControls {
  return {
    list: async (filter) => call('failures.list', paged(filter)),
    get: (id) => nullIfMissing(call, 'failures.get', id),
    retry: async (id, options) => call('failures.retry', { ...fieldsOf(options), id }),
  };
}
