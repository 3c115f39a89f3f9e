import { sql } from 'drizzle-orm';
import {
  boolean,
  doublePrecision,
  index,
  integer,
  json,
  primaryKey,
  text,
  uniqueIndex,
  uuid,
} from 'drizzle-orm/pg-core';
import { instant, int8, label, weir } from '../db/schema.ts';

/** Numbers runs. */
export const runNumbers = weir.sequence('run_numbers');

/** Each version of a definition that a worker has loaded, without its code: an `Outline`. */
export const outlines = weir.table(
  'outlines',
  {
    id: text('id').primaryKey(),
    name: label('name').notNull(),
    loadedAt: instant('loaded_at').notNull().defaultNow(),
    outline: json('outline').notNull(),
  },
  (table) => [index('outlines_by_name').on(table.name, table.loadedAt)],
);

/** Runs of workflows and of machines. Whoever changes one first locks the root of its tree. */
export const runs = weir.table(
  'runs',
  {
    id: int8('id').primaryKey(),
    rootId: int8('root_id').notNull(),
    parentId: int8('parent_id'),
    /** Null until a worker has seen the run, as are the limits of one that was started by name. */
    maxCostUnits: int8('max_cost_units'),
    /** Descendants included. */
    costUnits: int8('cost_units').notNull().default(0),
    createdAt: instant('created_at').notNull(),
    updatedAt: instant('updated_at').notNull(),
    finishedAt: instant('finished_at'),
    /** When a sleep, a wait for a signal or a state's timer ends. */
    wakeAt: instant('wake_at'),
    /** The delayed job that moves it on at that time or at its deadline, whichever is first. */
    timerJobId: int8('timer_job_id'),
    deadlineMs: doublePrecision('deadline_ms'),
    /** Since when it has been paused or held, and for how long it was before. The deadline skips both. */
    stoppedAt: instant('stopped_at'),
    stoppedMs: doublePrecision('stopped_ms').notNull().default(0),
    /** The parent's transition that started it, and its branch there unless a handler started it. */
    parentSeq: integer('parent_seq'),
    parentItem: integer('parent_item'),
    /** A move applies only to the version that it was decided on. */
    version: integer('version').notNull().default(0),
    /** The current transition, how many of its branches must complete, and how many have. */
    seq: integer('seq').notNull().default(0),
    needed: integer('needed').notNull().default(0),
    done: integer('done').notNull().default(0),
    maxTransitions: integer('max_transitions'),
    transitions: integer('transitions').notNull().default(0),
    maxForEachItems: integer('max_for_each_items'),
    /** Its largest fan-out. */
    forEachItems: integer('for_each_items').notNull().default(0),
    maxStateBytes: integer('max_state_bytes'),
    stateBytes: integer('state_bytes').notNull(),
    maxStartedWorkflows: integer('max_started_workflows'),
    startedWorkflows: integer('started_workflows').notNull().default(0),
    failsOverBudget: boolean('fails_over_budget'),
    paused: boolean('paused').notNull().default(false),
    /** It has entered a step that has a compensation. */
    undoable: boolean('undoable').notNull().default(false),
    /** `workflow` or `machine`. */
    kind: label('kind').notNull(),
    name: label('name').notNull(),
    queue: label('queue'),
    /** Its status, were it neither paused nor held. */
    phase: label('phase').notNull().default('running'),
    /** A `Hold`. */
    hold: json('hold'),
    status: label('status')
      .notNull()
      .generatedAlwaysAs(
        sql`case when finished_at is not null then phase when hold is not null then 'over_budget' when paused then 'paused' else phase end`,
      ),
    /** The phase that it takes once it has been compensated. */
    ending: text('ending'),
    /** The step or the machine's state that it is in, or was in last. */
    step: text('step'),
    /** A step or state that it needs and that the deployed definition lacks. */
    missing: text('missing'),
    outlineId: text('outline_id'),
    keyHash: uuid('key_hash'),
    traceparent: text('traceparent'),
    /** The hints given at its start, which override its jobs'. */
    hints: json('hints'),
    /** A `Position`; null until it has begun. */
    position: json('position'),
    /** A `RunError`. */
    error: json('error'),
    /** A workflow's state or a machine's data. */
    state: json('state').notNull(),
  },
  (table) => [
    index('runs_by_status').on(table.kind, table.status, table.id),
    index('runs_by_name').on(table.name, table.status, table.id),
    index('runs_by_parent').on(table.parentId, table.parentSeq, table.id).where(sql`parent_id is not null`),
    index('runs_finished').on(table.phase, table.finishedAt).where(sql`finished_at is not null`),
    index('runs_held').on(table.rootId).where(sql`hold is not null`),
    uniqueIndex('runs_by_key').on(table.keyHash).where(sql`key_hash is not null`),
  ],
);

/** A run's history. Number 0 holds the state that it began with. */
export const transitions = weir.table(
  'transitions',
  {
    runId: int8('run_id').notNull(),
    enteredAt: instant('entered_at').notNull(),
    leftAt: instant('left_at'),
    /** Of its own jobs, their retries and what they enqueued. Children keep their own count. */
    cost: int8('cost').notNull(),
    seq: integer('seq').notNull(),
    /** How many branches it has. */
    items: integer('items').notNull(),
    /** A `TransitionKind`. */
    kind: text('kind').notNull(),
    step: text('step'),
    /** A `TransitionOutcome`; null while it lasts. */
    outcome: text('outcome'),
    /** A `TransitionDetail`. */
    detail: json('detail'),
    error: json('error'),
    /** A `StateChange`; null if there was none. */
    change: json('change'),
  },
  (table) => [primaryKey({ columns: [table.runId, table.seq] })],
);

/** The jobs and child runs of a transition. They keep their results here, so pruning a job loses nothing. */
export const branches = weir.table(
  'branches',
  {
    runId: int8('run_id').notNull(),
    jobId: int8('job_id'),
    childId: int8('child_id'),
    /** Of its job and that job's retries. */
    cost: int8('cost').notNull(),
    /** When its last attempt started. */
    startedAt: instant('started_at'),
    finishedAt: instant('finished_at'),
    seq: integer('seq').notNull(),
    item: integer('item').notNull(),
    /** It has a compensation that has not run. */
    undoable: boolean('undoable').notNull(),
    /** Its name in a `parallel` step. */
    label: text('label'),
    /** `completed`, `failed` or `cancelled`; null while it is open. */
    outcome: text('outcome'),
    /** The start of the last error's message. */
    error: text('error'),
    /** The item of a `forEach` step, or the event that led to an entry action. */
    value: json('value'),
    /** A child's is its state. */
    result: json('result'),
  },
  (table) => [
    primaryKey({ columns: [table.runId, table.seq, table.item] }),
    index('branches_by_job').on(table.jobId).where(sql`job_id is not null`),
  ],
);

/** What a run has yet to act on; see `RunEvent`. Appending needs no lock, so a sender never holds a run up. */
export const runEvents = weir.table(
  'run_events',
  {
    runId: int8('run_id').notNull(),
    id: int8('id').generatedAlwaysAsIdentity(),
    createdAt: instant('created_at').notNull().default(sql`clock_timestamp()`),
    /** A parked job, when it would have been due, and what its retry is to be charged. */
    jobId: int8('job_id'),
    dueAt: instant('due_at'),
    cost: integer('cost'),
    kind: label('kind').notNull(),
    name: label('name'),
    payload: json('payload'),
  },
  (table) => [primaryKey({ columns: [table.runId, table.kind, table.id] })],
);

/** What handlers have been charged for through `ctx.weir`, so that a rerun is not charged again. */
export const charges = weir.table(
  'charges',
  { runId: int8('run_id').notNull(), key: uuid('key').notNull() },
  (table) => [primaryKey({ columns: [table.runId, table.key] })],
);
