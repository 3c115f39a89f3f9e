import { sql } from 'drizzle-orm';
import { boolean, index, json, text, uuid } from 'drizzle-orm/pg-core';
import { instant, int8, label, weir } from '../db/schema.ts';

/** One row, written by the first worker. Its id sets this database's `ctx.idempotencyKey`s apart from any other's. */
export const installation = weir.table('installation', {
  sole: boolean('sole').primaryKey().default(true),
  id: uuid('id').notNull().defaultRandom(),
});

/** The keys of enqueues. An idempotency key goes with its job, and a unique key when its job starts. */
export const jobKeys = weir.table(
  'job_keys',
  {
    /** See `weir.key_hash`. */
    hash: uuid('hash').primaryKey(),
    /** 0 while a call that takes several statements has only reserved it. */
    jobId: int8('job_id').notNull(),
    isUnique: boolean('is_unique').notNull(),
  },
  (table) => [index('job_keys_by_job').on(table.jobId)],
);

/** Enqueues that found their unique key taken. A row lasts until its transaction commits; see `weir.keep_duplicates`. */
export const duplicates = weir.table('duplicates', {
  id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
  jobId: int8('job_id').notNull(),
  spec: json('spec').notNull(),
  input: json('input').notNull(),
});

/** The keys of `ctx.once`. */
export const onceKeys = weir.table(
  'once_keys',
  {
    hash: uuid('hash').primaryKey(),
    /** The call that took it. */
    token: uuid('token').notNull(),
    /** While it is running, it is held for as long as this worker holds this job. */
    workerId: int8('worker_id').notNull(),
    jobId: int8('job_id').notNull(),
    changedAt: instant('changed_at').notNull(),
    /** `running`, `done` or `unknown`. */
    state: label('state').notNull(),
    /** These are kept only for an at-most-once call that has not succeeded, which a person may have to look into. */
    name: label('name'),
    key: text('key'),
    stoppedJobIds: int8('stopped_job_ids').array(),
    result: json('result'),
  },
  (table) => [
    index('once_keys_by_age').on(table.changedAt),
    index('once_keys_in_doubt').on(table.name).where(sql`name is not null`),
  ],
);
