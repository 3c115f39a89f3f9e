import { sql } from 'drizzle-orm';
import { boolean, index, integer, json, jsonb, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { instant, int8, label, weir } from '../db/schema.ts';

/** Numbers jobs and their tickets: a job's first ticket is its id. */
export const numbers = weir.sequence('numbers');

/** A job's body. The job itself is in exactly one of `delayed`, `ready`, a lease and `finished`. */
export const jobs = weir.table(
  'jobs',
  {
    id: int8('id').primaryKey(),
    /** Its place in its lane; a fresh number each time it comes due again. */
    ticket: int8('ticket').notNull(),
    createdAt: instant('created_at').notNull(),
    /** When it last became, or will next become, ready to start. */
    readyAt: instant('ready_at').notNull(),
    /** The workflow or machine run that it is a step of, or that pays for it. */
    runId: int8('run_id'),
    priority: integer('priority').notNull(),
    cost: integer('cost').notNull(),
    concurrencyLimit: integer('concurrency_limit'),
    maxAttempts: integer('max_attempts').notNull(),
    spentAttempts: integer('spent_attempts').notNull().default(0),
    /** Processes that died while holding it. */
    crashes: integer('crashes').notNull().default(0),
    /** Those of its crashes that no other job can have caused. */
    strikes: integer('strikes').notNull().default(0),
    /** Its worker must free a unique key before it starts. */
    hasUniqueKey: boolean('has_unique_key').notNull().default(false),
    name: label('name').notNull(),
    queue: label('queue').notNull(),
    /** Empty for no group. */
    groupName: label('group_name').notNull(),
    tags: text('tags').array(),
    /** The enqueue options of a job that arrived without its definition, until a worker prepares it. */
    unprepared: jsonb('unprepared'),
    /** The W3C trace context of whoever enqueued it. */
    traceparent: text('traceparent'),
    input: json('input').notNull(),
  },
  (table) => [
    index('jobs_by_tag').using('gin', table.tags).where(sql`tags is not null`),
    index('jobs_by_run').on(table.runId).where(sql`run_id is not null`),
  ],
);

/** Scheduled jobs: delayed, snoozed or between attempts. */
export const delayed = weir.table(
  'delayed',
  {
    jobId: int8('job_id').primaryKey(),
    readyAt: instant('ready_at').notNull(),
    queue: label('queue').notNull(),
    name: label('name').notNull(),
    groupName: label('group_name').notNull(),
  },
  (table) => [
    index('delayed_by_time').on(table.readyAt, table.jobId),
    index('delayed_by_handler').on(table.queue, table.name, table.readyAt, table.jobId),
    index('delayed_by_group').on(table.groupName, table.readyAt, table.jobId).where(sql`group_name <> ''`),
  ],
);

/** Waiting jobs' tickets. Narrow, because the claim reads and deletes one for every job. */
export const ready = weir.table(
  'ready',
  {
    laneId: uuid('lane_id').notNull(),
    ticket: int8('ticket').notNull(),
    jobId: int8('job_id').notNull(),
    cost: integer('cost').notNull(),
    inputBytes: integer('input_bytes').notNull(),
  },
  (table) => [primaryKey({ columns: [table.laneId, table.ticket] })],
);

const laneColumns = () => ({
  queue: label('queue').notNull(),
  name: label('name').notNull(),
  groupName: label('group_name').notNull(),
  priority: integer('priority').notNull(),
  concurrencyLimit: integer('concurrency_limit'),
  /** How a worker must treat these jobs; see `weir.job_mode`. */
  mode: label('mode').notNull(),
  waiting: integer('waiting').notNull(),
  /** No ticket below this number needs looking at, which skips the index entries of claimed ones. */
  head: int8('head').notNull(),
  minCost: integer('min_cost').notNull(),
  maxCost: integer('max_cost').notNull(),
});

/**
 * Tickets that their lane has not counted yet. Enqueueing appends here and so locks no shared row; the row
 * commits with its tickets, so a low number that commits late still moves the lane's head back.
 */
export const arrivals = weir.table('arrivals', {
  id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
  laneId: uuid('lane_id').notNull(),
  ...laneColumns(),
});

/** Waiting jobs that the same things can block. A row exists only while its lane holds tickets. */
export const lanes = weir.table(
  'lanes',
  {
    id: uuid('id').primaryKey(),
    ...laneColumns(),
    /** Left out of the claim until a settle, an arrival, an edit or a timer may have freed it. */
    parked: boolean('parked').notNull(),
    /** It has held a job that costs more than a whole budget. Such tickets fall behind the head. */
    oversized: boolean('oversized').notNull(),
  },
  (table) => [
    index('lanes_open')
      .on(table.queue, table.name, table.mode, table.priority, table.groupName)
      .where(sql`not parked`),
    index('lanes_parked').on(table.queue, table.name).where(sql`parked`),
    index('lanes_by_group').on(table.groupName, table.name),
    // The overview looks for these few among all the others.
    index('lanes_oversized').on(table.id).where(sql`oversized`),
    index('lanes_unprepared').on(table.id).where(sql`mode = 'prepare'`),
  ],
);

/** The first job in a lane that found no room. After five seconds, other jobs must leave room for it. */
export const reservations = weir.table(
  'reservations',
  {
    laneId: uuid('lane_id').primaryKey(),
    ticket: int8('ticket').notNull(),
    since: instant('since').notNull(),
    cost: integer('cost').notNull(),
    /** Only its queue lacked room, not its group. */
    byQueue: boolean('by_queue').notNull(),
    /** When a claim last tried it, or its lane was last unparked. */
    seenAt: instant('seen_at').notNull(),
    /** Its group's or its handler's; see `weir.gate`. */
    gate: label('gate').notNull(),
  },
  (table) => [
    // Rate limits can keep any number of groups waiting, so the claim reads only those that concern it.
    index('reservations_by_gate').on(table.gate),
    index('reservations_of_queues').on(table.laneId).where(sql`by_queue`),
  ],
);

/** When a worker with a free slot last found a limit full. Nobody claims ahead from such a limit. */
export const refusals = weir.table('refusals', {
  /** See `weir.gate`. */
  gate: label('gate').primaryKey(),
  refusedAt: instant('refused_at').notNull(),
});

/** The group that each queue and priority served last, so that groups take turns across workers. */
export const turns = weir.table(
  'turns',
  {
    queue: label('queue').notNull(),
    repertoire: int8('repertoire').notNull(),
    priority: integer('priority').notNull(),
    groupName: label('group_name').notNull(),
    servedAt: instant('served_at').notNull(),
  },
  (table) => [primaryKey({ columns: [table.queue, table.repertoire, table.priority] })],
);

/** When each queue was last served, so that queues take turns too. */
export const queueTurns = weir.table(
  'queue_turns',
  {
    queue: label('queue').notNull(),
    repertoire: int8('repertoire').notNull(),
    servedAt: instant('served_at').notNull(),
  },
  (table) => [primaryKey({ columns: [table.queue, table.repertoire] })],
);

/** Running jobs that an operator has cancelled, until their handlers end. */
export const cancellations = weir.table('cancellations', { jobId: int8('job_id').primaryKey() });

/** Completed, failed and cancelled jobs. A completed job's last run is recorded here and nowhere else. */
export const finished = weir.table(
  'finished',
  {
    jobId: int8('job_id').primaryKey(),
    startedAt: instant('started_at'),
    finishedAt: instant('finished_at').notNull(),
    state: label('state').notNull(),
    queue: label('queue').notNull(),
    name: label('name').notNull(),
    groupName: label('group_name').notNull(),
    worker: text('worker'),
    /** The start of the last error's message, for lists. */
    error: text('error'),
    result: json('result'),
  },
  (table) => [
    // Reached through `weir.finished_as`. One number is far quicker to insert under than three names.
    index('finished_by_handler').on(
      sql`hashtextextended(name, hashtextextended(queue, hashtextextended(state, 0)))`,
      table.finishedAt,
      table.jobId,
    ),
    // Likewise through `weir.finished_in`.
    index('finished_by_group')
      .on(sql`hashtextextended(group_name, hashtextextended(state, 0))`, table.finishedAt, table.jobId)
      .where(sql`group_name <> ''`),
  ],
);

/** Every run that did not complete its job. */
export const attempts = weir.table(
  'attempts',
  {
    jobId: int8('job_id').notNull(),
    id: int8('id').generatedAlwaysAsIdentity(),
    readyAt: instant('ready_at').notNull(),
    startedAt: instant('started_at').notNull(),
    finishedAt: instant('finished_at').notNull(),
    outcome: text('outcome').notNull(),
    worker: text('worker'),
    error: json('error'),
  },
  (table) => [primaryKey({ columns: [table.jobId, table.id] })],
);

/** Changes in the number of scheduled and finished jobs, appended by triggers. Their sum is the count. */
export const counts = weir.table('counts', {
  state: label('state').notNull(),
  queue: label('queue').notNull(),
  name: label('name').notNull(),
  jobs: int8('jobs').notNull(),
});
