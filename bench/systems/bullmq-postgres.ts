import { Queue as BullQueue, createPostgresBackend, Worker } from 'bullmq';
import { name, producerOf, startWorkers } from './bullmq.ts';
import { openCounter } from './counter.ts';
import type { Queue } from './index.ts';

const tuned = { maxPoolSize: 10, workers: 1 };

/** BullMQ on its Postgres backend. */
export const queue: Queue = {
  backlogShare: 0.05,

  async install(connectionString) {
    const migrating = new BullQueue(
      name,
      { connection: { connectionString, migrate: true } },
      createPostgresBackend,
    );
    await (await producerOf(migrating)).stop();
  },

  connect(connectionString, _workload, overrides) {
    const connection = { connectionString, max: { ...tuned, ...overrides }.maxPoolSize };
    return producerOf(new BullQueue(name, { connection }, createPostgresBackend));
  },

  work(connectionString, _workload, handler, overrides) {
    const { maxPoolSize, workers } = { ...tuned, ...overrides };
    const connection = { connectionString, max: maxPoolSize };
    return startWorkers(workers, handler, (processor, concurrency) =>
      new Worker(name, processor, { connection, concurrency }, createPostgresBackend).on(
        'error',
        console.error,
      ),
    );
  },

  async inspect(url) {
    const count = await openCounter(url);
    const completed = `bullmq.job where queue = '${name}' and state = 'completed'`;
    return {
      isSettled: async (jobId) => (await count(`${completed} and id = $1`, jobId)) > 0,
      countSettled: () => count(completed),
      countStored: () => count('bullmq.job'),
    };
  },
};
