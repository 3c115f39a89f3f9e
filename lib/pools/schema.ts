import { index, integer, jsonb, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { instant, int8, label, weir } from '../db/schema.ts';

/** One pool under one supervisor. A pool's defaults and override are in `settings`, with the scope `pool`. */
export const poolHosts = weir.table('pool_hosts', {
  id: uuid('id').primaryKey(),
  pool: label('pool').notNull(),
  host: text('host').notNull(),
  pid: integer('pid').notNull(),
  startedAt: instant('started_at').notNull().defaultNow(),
  /** The supervisor is live until then. */
  expiresAt: instant('expires_at').notNull(),
  /** The queues it serves, as LIKE patterns. */
  queues: text('queues').array().notNull(),
  /** An operator adds one to ask for a rolling restart. */
  restarts: integer('restarts').notNull().default(0),
  /** See `HostState`. */
  state: jsonb('state').notNull(),
});

/** Each change in a pool's size on one host, with its reason. The last row of a supervisor has size 0. */
export const poolDecisions = weir.table(
  'pool_decisions',
  {
    id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
    at: instant('at').notNull().defaultNow(),
    pool: label('pool').notNull(),
    poolHostId: uuid('pool_host_id').notNull(),
    host: text('host').notNull(),
    fromWorkers: integer('from_workers').notNull(),
    toWorkers: integer('to_workers').notNull(),
    minWorkers: integer('min_workers').notNull(),
    maxWorkers: integer('max_workers').notNull(),
    reason: text('reason').notNull(),
    message: text('message').notNull(),
  },
  (table) => [index('pool_decisions_by_time').on(table.pool, table.at)],
);

/** A pool's size over all its hosts: the peak and the last change of every four minutes, for long charts. */
export const poolSizes = weir.table(
  'pool_sizes',
  {
    pool: label('pool').notNull(),
    at: instant('at').notNull(),
    workers: integer('workers').notNull(),
    minWorkers: integer('min_workers').notNull(),
    maxWorkers: integer('max_workers').notNull(),
  },
  (table) => [primaryKey({ columns: [table.pool, table.at] })],
);

/** What each handler's runs took, in ten-minute buckets, for the last hour. */
export const footprints = weir.table(
  'footprints',
  {
    name: label('name').notNull(),
    bucket: instant('bucket').notNull(),
    runs: int8('runs').notNull(),
    totalMs: int8('total_ms').notNull(),
    /** The most that the process grew during a run that had it to itself. */
    aloneBytes: int8('alone_bytes'),
    /** The largest part of such growth put down to a run that shared it. */
    sharedBytes: int8('shared_bytes'),
  },
  (table) => [primaryKey({ columns: [table.name, table.bucket] })],
);
