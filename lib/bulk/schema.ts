import { sql } from 'drizzle-orm';
import { index, integer, jsonb, text, uniqueIndex } from 'drizzle-orm/pg-core';
import { instant, int8, weir } from '../db/schema.ts';

/** Retries, cancellations and deletions by filter. Each batch commits with its row, so anyone can carry one on. */
export const bulkActions = weir.table(
  'bulk_actions',
  {
    id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
    createdAt: instant('created_at').notNull().defaultNow(),
    updatedAt: instant('updated_at').notNull().defaultNow(),
    finishedAt: instant('finished_at'),
    /** Jobs numbered from here on came later, and are left alone. */
    cutoff: int8('cutoff').notNull(),
    /** Its audit entry, once it has changed a job. */
    auditId: int8('audit_id'),
    /** Goes up with each batch, so that two processes never do the same one. */
    version: integer('version').notNull().default(0),
    /** Null if there were too many to count first. */
    total: integer('total'),
    count: integer('count').notNull().default(0),
    sample: integer('sample'),
    verb: text('verb').notNull(),
    /** `running`, `completed` or `stopped`. */
    status: text('status').notNull().default('running'),
    /** The same for requests that mean one action; null if a second request is a second action. */
    key: text('key'),
    actor: text('actor').notNull(),
    role: text('role').notNull(),
    operation: text('operation').notNull(),
    description: text('description').notNull(),
    /** Why its last batch failed. */
    error: text('error'),
    /** A `JobFilter`. */
    filter: jsonb('filter').notNull(),
    /** A `Place`; null at the start. */
    place: jsonb('place'),
  },
  (table) => [
    uniqueIndex('bulk_actions_by_key').on(table.key).where(sql`key is not null`),
    index('bulk_actions_running').on(table.id).where(sql`status = 'running'`),
    index('bulk_actions_by_time').on(table.createdAt),
  ],
);
