import { sql } from 'drizzle-orm';
import { index, integer, primaryKey, text } from 'drizzle-orm/pg-core';
import { instant, int8, label, weir } from '../db/schema.ts';

/** The cause of each job that is failed now. Apart from `finished`, so that completed jobs pay for no index. */
export const failures = weir.table(
  'failures',
  {
    jobId: int8('job_id').primaryKey(),
    finishedAt: instant('finished_at').notNull(),
    /** See `weir.cause_of`. */
    cause: label('cause').notNull(),
  },
  (table) => [index('failures_by_cause').on(table.cause, table.finishedAt, table.jobId)],
);

/** Failures that `causes` has not counted yet. Appending here, settling and pruning lock no shared row. */
export const causeChanges = weir.table('cause_changes', {
  id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
  /** Negative for jobs that have been retried or removed; the columns after `cause` are then null. */
  jobs: integer('jobs').notNull(),
  cause: label('cause').notNull(),
  firstAt: instant('first_at'),
  lastAt: instant('last_at'),
  queue: label('queue'),
  name: label('name'),
  message: text('message'),
  release: text('release'),
});

/** One way in which a handler fails. It outlives its jobs, so that a retry does not reset "since when". */
export const causes = weir.table(
  'causes',
  {
    id: label('id').primaryKey(),
    /** Those that are failed now. */
    jobs: int8('jobs').notNull(),
    firstSeenAt: instant('first_seen_at').notNull(),
    lastSeenAt: instant('last_seen_at').notNull(),
    queue: label('queue').notNull(),
    name: label('name').notNull(),
    /** Of the latest failure. */
    message: text('message').notNull(),
    firstRelease: text('first_release'),
    lastRelease: text('last_release'),
  },
  (table) => [
    index('causes_by_size').on(table.jobs, table.id).where(sql`jobs > 0`),
    index('causes_by_time').on(table.lastSeenAt, table.id).where(sql`jobs > 0`),
    index('causes_cleared').on(table.lastSeenAt).where(sql`jobs <= 0`),
  ],
);

/** How many jobs failed of a cause in each bucket of each metrics tier, whatever became of them. */
export const causeBuckets = weir.table(
  'cause_buckets',
  {
    bucket: instant('bucket').notNull(),
    step: integer('step').notNull(),
    failures: integer('failures').notNull(),
    cause: label('cause').notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.cause, table.step, table.bucket] }),
    index('cause_buckets_by_time').on(table.step, table.bucket),
  ],
);
