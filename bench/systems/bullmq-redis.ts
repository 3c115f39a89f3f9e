import { Queue as BullQueue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { name, producerOf, startWorkers } from './bullmq.ts';
import type { Overrides, Queue } from './index.ts';

// Pipelining and more workers each cost more CPU a job.
const tuned = { autoPipelining: 0, workers: 1 };

function settingsOf(url: string, overrides: Overrides) {
  const { autoPipelining, workers } = { ...tuned, ...overrides };
  return { workers, connection: { url, enableAutoPipelining: autoPipelining > 0 } };
}

/** BullMQ on Redis, through ioredis. */
export const queue: Queue = {
  backlogShare: 0.25,

  async install() {},

  connect(url, _workload, overrides) {
    return producerOf(new BullQueue(name, { connection: settingsOf(url, overrides).connection }));
  },

  work(url, _workload, handler, overrides) {
    const { workers, connection } = settingsOf(url, overrides);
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
