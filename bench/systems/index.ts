import type { Stop } from '../harness/launch.ts';
import type { Payload, Workload } from '../harness/workloads.ts';

/** The work of one job. */
export type Handler = (payload: Payload, jobId: string) => Promise<void>;

/** Replacements for a peer's tuned settings, from `--set`. */
export type Overrides = Record<string, number>;

/** Adds jobs. A call resolves once its jobs are stored. */
export interface Producer {
  add(payload: Payload): Promise<unknown>;
  addMany(payloads: Payload[]): Promise<unknown>;
  stop: Stop;
}

/** What a system has stored, read on a connection of the benchmark's own. */
export interface Ledger {
  /** Whether this job is recorded as done. A quick look-up. */
  isSettled(jobId: string): Promise<boolean>;
  /** How many jobs, of all that were added, are recorded as done. */
  countSettled(added: number): Promise<number>;
  /** How many jobs there are, while none has run. */
  countStored(): Promise<number>;
}

/** A job queue under test. Its workers run until their process exits. */
export interface Queue {
  /** The part of the usual backlog that it is given to drain, if the whole would take too long. */
  backlogShare?: number;
  /** Creates its schema in an empty database. */
  install(url: string): Promise<void>;
  connect(url: string, workload: Workload, overrides: Overrides): Promise<Producer>;
  /** Starts the worker that is measured. */
  work(url: string, workload: Workload, handler: Handler, overrides: Overrides): Promise<unknown>;
  /** Starts a worker with one slot, to fill a group. */
  hold?(url: string, handler: Handler): Promise<unknown>;
  inspect(url: string): Promise<Ledger>;
}

/** The work of one step of a run, given the result of the step before it, or 0. */
export type Step = (run: number, index: number, lastResult: number) => Promise<number>;

/** A workflow engine under test. */
export interface Engine {
  /** Creates its schema and starts it, ready for the first run. */
  open(
    url: string,
    step: Step,
    overrides: Overrides,
  ): Promise<{ start(run: number): Promise<unknown>; countCompleted(): Promise<number> }>;
}

/** Every system, by the name that `--systems` takes. */
export const systems = {
  weir: { title: 'Weir', file: './weir.ts', package: undefined },
  graphile: { title: 'Graphile Worker', file: './graphile.ts', package: 'graphile-worker' },
  'pg-boss': { title: 'pg-boss', file: './pg-boss.ts', package: 'pg-boss' },
  'bullmq-postgres': { title: 'BullMQ on Postgres', file: './bullmq-postgres.ts', package: 'bullmq' },
  'bullmq-redis': { title: 'BullMQ on Redis', file: './bullmq-redis.ts', package: 'bullmq' },
  dbos: { title: 'DBOS, direct', file: './dbos.ts', package: '@dbos-inc/dbos-sdk' },
  'dbos-queue': { title: 'DBOS, queued', file: './dbos-queue.ts', package: '@dbos-inc/dbos-sdk' },
} as const;

/** What `--systems` takes. */
export type SystemName = keyof typeof systems;

/** A system's `queue`. A run loads only its own system. */
export const loadQueue = async (name: SystemName): Promise<Queue> => (await import(systems[name].file)).queue;

/** A system's `engine`. */
export const loadEngine = async (name: SystemName): Promise<Engine> =>
  (await import(systems[name].file)).engine;
