import { boolean, integer, jsonb, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { instant, int8, weir } from '../db/schema.ts';

/** Each config that workers have run. The newest one with a live worker is current and sets the defaults. */
export const releases = weir.table('releases', {
  /** A hash of `settings`. */
  id: text('id').primaryKey(),
  firstSeenAt: instant('first_seen_at').notNull().defaultNow(),
  current: boolean('current').notNull().default(false),
  /** See `ReleaseSettings`. */
  settings: jsonb('settings').notNull(),
});

/** A worker process. Its id is the fencing token of its claims: once the row is gone, it changes nothing. */
export const workers = weir.table('workers', {
  id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
  startedAt: instant('started_at').notNull().defaultNow(),
  /** The worker is live until then. */
  expiresAt: instant('expires_at').notNull(),
  host: text('host').notNull(),
  pid: integer('pid').notNull(),
  pool: text('pool').notNull(),
  /** Null with no supervisor. */
  poolHostId: uuid('pool_host_id'),
  releaseId: text('release_id').notNull(),
  concurrency: integer('concurrency').notNull(),
  /** The queues it serves, as LIKE patterns. */
  queues: text('queues').array().notNull(),
  handlers: text('handlers').array().notNull(),
  /**
   * A hash of its queues and handlers. Workers share a place in the turns only with their like: one that sees other
   * groups would keep moving it past those that it does not see.
   */
  repertoire: int8('repertoire').notNull(),
  memoryBytes: int8('memory_bytes'),
  /** By handler, why it is leaving jobs for later; see `Deferral`. */
  deferred: jsonb('deferred').notNull().default({}),
});

/**
 * The jobs a worker holds. They are in the column `chains`, whose composite type Drizzle cannot declare; see
 * drizzle/0001_storage.sql. Usage is summed from these rows, so there is no counter that could drift from them.
 */
export const leases = weir.table(
  'leases',
  {
    workerId: int8('worker_id').notNull(),
    /** A worker has two, so that under heavy flow one can settle while the other claims. */
    channel: integer('channel').notNull(),
    /** Goes up with each change, so that a replayed exchange is recognised. */
    version: int8('version').notNull().default(0),
    /** The worker takes no more jobs. */
    draining: boolean('draining').notNull().default(false),
    /** Megabytes that its jobs are expected to take and have not yet; other workers on the host leave them free. */
    promised: integer('promised').notNull().default(0),
    /** How many chains, at the end, the last change claimed. */
    lastClaimed: integer('last_claimed').notNull().default(0),
    /** Its jobs under a rate limit that are not yet known to have started; see `weir.count_starts`. */
    starting: int8('starting').array(),
  },
  (table) => [primaryKey({ columns: [table.workerId, table.channel] })],
);

/** When each maintenance task last ran. A supervisor wins a round by moving `due_at` on. */
export const maintenance = weir.table('maintenance', {
  task: text('task').primaryKey(),
  dueAt: instant('due_at').notNull(),
  succeededAt: instant('succeeded_at'),
  everyMs: integer('every_ms').notNull().default(0),
  /** Stands in for its last success until it has had one. */
  firstRunAt: instant('first_run_at').notNull().defaultNow(),
  failedAt: instant('failed_at'),
  error: text('error'),
});
