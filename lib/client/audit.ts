import type { AuditEntry } from '../audit/types.ts';
import type { Page } from '../jobs/types.ts';
import type { Duration } from '../units.ts';
import { type Call, type Paging, paged } from './call.ts';

/** Entries that match every field given. */
export interface AuditFilter {
  actor?: string;
  /** What was changed, such as `'queue'`, and its name or id. */
  kind?: string;
  target?: string;
  /** Such as `'queues.pause'`. */
  action?: string;
  /** Text in the summary or the actor's name. */
  search?: string;
  /** A time, or a duration ago. */
  since?: Date | Duration;
  until?: Date | Duration;
}

/** Reads the audit log. */
export interface AuditControls {
  /** Newest first. */
  list(filter?: AuditFilter & Paging): Promise<Page<AuditEntry>>;
}

/** The client's `audit`. */
export function auditControls(call: Call): AuditControls {
  return { list: async (filter) => call('audit.list', paged(filter)) };
}
