import { type Sql, underAdmissionLock } from '../db/connect.ts';
import { likePatterns } from '../workers/leases.ts';
import type { QueueLoad } from './plan.ts';
import type { PoolTuning } from './settings.ts';

/** One pool under one supervisor. */
export interface PoolIdentity {
  id: string;
  pool: string;
  /** Names and patterns. */
  queues: string[];
}

interface QueueFigures extends Pick<QueueLoad, 'name' | 'meanRuntimeMs' | 'minSlots'> {
  waiting: number;
  /** Waiting jobs that every limit would let start now. */
  startable: number;
  /** On this pool's workers on this host, leaving out those that are draining. */
  running: number;
  /** Supervised pools that serve it, this one included. */
  hosts: number;
}

/** One look at a pool's work and settings. */
export interface PoolLoad {
  queues: QueueFigures[];
  /** `lasting` leaves out jobs that were only just claimed, and so may be quick or not yet started. */
  running: { workerId: number; queue: string; jobs: number; lasting: number }[];
  /** Some worker has a job, if only to prepare it. */
  holding: boolean;
  /** Handlers with jobs that could start, for which none of its workers has room under the memory limit. */
  cramped: { name: string; running: boolean }[];
  /** Jobs that arrived by name are waiting to be given their queues and hints. */
  unprepared: boolean;
  /** Some arrivals, due jobs, due schedules or edits are not in the figures yet. */
  unsynced: boolean;
  /** A job or a timer is about to be due, or a worker is leaving a handler for later and so must keep looking. */
  stirring: boolean;
  /** Changes when what is known of any handler's memory does. */
  footprintSum: number | null;
  largestWorkerBytes: number | null;
  restarts: number;
  defaults: Partial<PoolTuning> | null;
  override: Partial<PoolTuning>;
}

/** Reads a pool's load. Workers with no free slot seldom bring the lanes up to date, so this does if need be. */
export async function readPoolLoad(
  sql: Sql,
  { id, pool, queues }: PoolIdentity,
  handlers: string[],
  expectChanges: boolean,
): Promise<PoolLoad> {
  if (expectChanges) await underAdmissionLock(sql, sql`select weir.sync_lanes()`);
  const named = queues.filter((queue) => !queue.includes('*'));
  const [row] = await sql<{ load: PoolLoad }[]>`
    select weir.pool_load(${id}, ${pool}, ${likePatterns(queues)}, ${named}, ${handlers}) as load`;
  return (row as { load: PoolLoad }).load;
}

/** This host's view of each queue. Waiting jobs are demand only if the look before saw as many. */
export function queueLoads(load: PoolLoad, before: PoolLoad | undefined): QueueLoad[] {
  const startableBefore = new Map(before?.queues.map((queue) => [queue.name, queue.startable]));
  return load.queues.map(({ name, waiting, startable, running, hosts, meanRuntimeMs, minSlots }) => ({
    name,
    backlog: waiting + running,
    demand: running + Math.ceil(Math.min(startable, startableBefore.get(name) ?? 0) / hosts),
    meanRuntimeMs,
    minSlots,
  }));
}
