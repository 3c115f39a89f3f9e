import { Queue as BullQueue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import type { Workload } from '../harness/workloads.ts';
import { name, producerOf, startWorkers } from './bullmq.ts';
import type { Overrides, Queue } from './index.ts';

const tuned = (_workload: Workload) => ({ autoPipelining: 0, workers: 1 });

function settingsOf(url: string, workload: Workload, overrides: Overrides) {
  const { autoPipelining, workers } = { ...tuned(workload), ...overrides };
  return { workers, connection: { url, enableAutoPipelining: autoPipelining > 0 } };
}

/** BullMQ on Redis, through ioredis. */
export const queue: Queue = {
  backlogShare: 0.5,

  async install() {},

  connect(url, workload, overrides) {
    return producerOf(new BullQueue(name, { connection: settingsOf(url, workload, overrides).connection }));
  },

  work(url, workload, handler, overrides) {
    const { workers, connection } = settingsOf(url, workload, overrides);
    return startWorkers(workers, handler, (processor, concurrency) =>
      new Worker(name, processor, { connection, concurrency }).on('error', console.error),
    );
  },

  async inspect(url) {
    const redis = new Redis(url);
    await redis.ping();
    return {
      isSettled: async (jobId) => (await redis.zscore(`bull:${name}:completed`, jobId)) !== null,
      countSettled: () => redis.zcard(`bull:${name}:completed`),
      countStored: () => redis.llen(`bull:${name}:wait`),
    };
  },
};
