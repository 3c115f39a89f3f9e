import { sql } from 'drizzle-orm';
import { index, integer, json, jsonb, uuid } from 'drizzle-orm/pg-core';
import { instant, int8, label, weir } from '../db/schema.ts';

/** Jobs that were enqueued together. Its counts change only under the admission lock. */
export const batches = weir.table(
  'batches',
  {
    id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
    createdAt: instant('created_at').notNull(),
    finishedAt: instant('finished_at'),
    cancelledAt: instant('cancelled_at'),
    total: integer('total').notNull().default(0),
    completed: integer('completed').notNull().default(0),
    failed: integer('failed').notNull().default(0),
    cancelled: integer('cancelled').notNull().default(0),
    status: label('status').notNull().default('running'),
    name: label('name').notNull(),
    jobName: label('job_name').notNull(),
    /** The hash of its idempotency key. */
    key: uuid('key').unique(),
    /** A cancel or a retry that is going through its members, and the last one that has reached; see `weir.sweep_batch`. */
    sweep: label('sweep'),
    sweptTo: int8('swept_to').notNull().default(0),
    /** By `onSuccess`, `onFailure` and `onFinish`: the job's spec, and its id once it has been enqueued. */
    completionSpecs: jsonb('completion_specs').notNull(),
    completionIds: jsonb('completion_ids').notNull().default({}),
    context: json('context'),
  },
  (table) => [
    index('batches_by_status').on(table.status, table.id),
    index('batches_by_end').on(table.finishedAt).where(sql`finished_at is not null`),
    index('batches_swept').on(table.id).where(sql`sweep is not null`),
  ],
);

/** A row lasts as long as its job. */
export const batchMembers = weir.table(
  'batch_members',
  {
    jobId: int8('job_id').primaryKey(),
    batchId: int8('batch_id').notNull(),
    /** What its batch counts it as: `pending`, or the state in which it finished. */
    state: label('state').notNull(),
  },
  (table) => [
    // The condition always holds. It keeps a plan made while the table was small from using this to find a job.
    index('batch_members_by_state')
      .on(table.batchId, table.state, table.jobId)
      .where(sql`batch_id is not null`),
  ],
);

/** Members that a transaction has moved. A row lasts until that commits; see `weir.count_members`. */
export const batchChanges = weir.table('batch_changes', {
  id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
  jobIds: int8('job_ids').array().notNull(),
});
