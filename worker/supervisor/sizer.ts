import type { PoolConfig } from '../../lib/config/define.ts';
import { type QueueLoad, slotsNeeded } from '../../lib/pools/plan.ts';
import type { PoolTuning } from '../../lib/pools/settings.ts';
import { decideSize, type NeededAt } from '../../lib/pools/size.ts';
import type { HostState } from '../../lib/pools/types.ts';
import { readSystemMemory } from '../admission/system-memory.ts';
import { describeSize } from './describe-size.ts';
import type { Why } from './journal.ts';

const usualWorkerBytes = 100 * 2 ** 20;

/** What one look found. */
export interface Situation {
  tuning: PoolTuning;
  queues: QueueLoad[];
  now: number;
  /** The pool's size, and how many of those have started. */
  workers: number;
  started: number;
  largestWorkerBytes: number | null;
  /** Says for how many of the further workers the database has connections. */
  reserveConnections(workers: number, further: number): Promise<number>;
  /** Jobs that arrived by name are not being prepared, so nothing is known of them. */
  unprepared: boolean;
  /** A handler with jobs to start that fits under no worker's memory limit now. */
  cramped: string | undefined;
}

export interface Sizing extends Pick<HostState, 'size' | 'workersWanted' | 'limitedBy' | 'freeMemoryBytes'> {
  /** Null if there is nothing new to say. */
  why: Why | null;
}

/** Decides a pool's size from its load, the host's memory and the database's connections, look after look. */
export class Sizer {
  private neededAt: NeededAt = new Map();
  private limitedBy: HostState['limitedBy'] = null;

  constructor(
    private readonly pool: PoolConfig,
    private readonly systemMemory: boolean,
  ) {}

  async decide({ tuning, queues, now, workers, started, ...found }: Situation): Promise<Sizing> {
    const { concurrency, idleGraceMs, memoryLimitBytes } = this.pool;
    const forJobs = slotsNeeded(queues) + Number(found.unprepared);
    // Free slots are no use to a cramped handler; only another process is.
    const needed = Math.max(forJobs, found.cramped ? started * concurrency + 1 : 0);

    const freeBytes = this.systemMemory ? (readSystemMemory()?.freeBytes ?? null) : null;
    const workerBytes = memoryLimitBytes ?? Math.max(usualWorkerBytes, found.largestWorkerBytes ?? 0);
    // Workers that are still starting have yet to take their memory.
    const roomForWorkers =
      (freeBytes ?? Number.POSITIVE_INFINITY) / workerBytes - Math.max(0, workers - started);

    const facts = { ...tuning, now, workers, concurrency, idleGraceMs, roomForWorkers, slotsNeeded: needed };
    const growth = decideSize({ ...facts, neededAt: this.neededAt }).workers - workers;
    const connectionRoom = growth > 0 ? await found.reserveConnections(workers, growth) : 0;
    const {
      workers: size,
      reason,
      neededAt,
    } = decideSize({
      ...facts,
      ...(connectionRoom < growth && { connectionRoom }),
      neededAt: this.neededAt,
    });
    const workersWanted = Math.ceil(needed / concurrency);
    const shortage = reason === 'memory' || reason === 'connections' ? reason : null;
    const limitedBy = shortage ?? (workersWanted > tuning.maxWorkers ? 'maximum' : null);
    const isNews = reason !== null && (size !== workers || limitedBy !== this.limitedBy);
    this.neededAt = neededAt;
    this.limitedBy = limitedBy;

    const cramped = needed > forJobs ? found.cramped : undefined;
    const circumstances = { ...facts, size, queues, freeBytes, workerBytes, cramped };
    return {
      size,
      workersWanted,
      limitedBy,
      freeMemoryBytes: freeBytes,
      why: isNews ? { reason, message: describeSize(reason, circumstances) } : null,
    };
  }
}
