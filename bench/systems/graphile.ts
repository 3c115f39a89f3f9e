import { Logger, makeWorkerUtils, run, runMigrations, type TaskList } from 'graphile-worker';
import { groupOf, type Payload, slots, type Workload } from '../harness/workloads.ts';
import { openCounter } from './counter.ts';
import type { Handler, Queue } from './index.ts';

const logger = new Logger(() => (level, message) => {
  if (level === 'error') console.error(message);
});

const tuned = ({ groups, blocked, callers }: Workload) => ({
  // A fetch yields one job for each free group, and behind blocked jobs each fetch is costly.
  localQueue: groups && !blocked ? groups : 2000,
  batchDelay: 0,
  maxPoolSize: callers ? 10 : slots + 1,
  // A fetch that finds every group busy is not repeated before the next poll.
  pollInterval: groups ? 5 : 2000,
});

const tasks = (handler: Handler): TaskList => ({
  bench: (payload, { job }) => handler(payload as Payload, job.id),
});

/** Graphile Worker with batching on. A named queue runs one job at a time, which makes it a group. */
export const queue: Queue = {
  install: (connectionString) => runMigrations({ connectionString, logger }),

  async connect(connectionString, workload, overrides) {
    const { maxPoolSize } = { ...tuned(workload), ...overrides };
    const utils = await makeWorkerUtils({ logger, preset: { worker: { connectionString, maxPoolSize } } });
    const toJob = (payload: Payload) => ({
      identifier: 'bench',
      payload,
      queueName: groupOf(workload, payload.n),
    });
    return {
      add: (payload) => utils.addJob('bench', payload),
      addMany: (payloads) => utils.addJobs(payloads.map(toJob)),
      stop: async () => utils.release(),
    };
  },

  hold(connectionString, handler) {
    return run({ connectionString, logger, noHandleSignals: true, concurrency: 1, taskList: tasks(handler) });
  },

  work(connectionString, workload, handler, overrides) {
    const { localQueue, batchDelay, maxPoolSize, pollInterval } = { ...tuned(workload), ...overrides };
    return run({
      logger,
      noHandleSignals: true,
      taskList: tasks(handler),
      preset: {
        worker: {
          connectionString,
          concurrentJobs: slots,
          maxPoolSize,
          pollInterval,
          localQueue: { size: localQueue },
          completeJobBatchDelay: batchDelay,
          failJobBatchDelay: batchDelay,
        },
      },
    });
  },

  async inspect(url) {
    const count = await openCounter(url);
    const jobs = 'graphile_worker._private_jobs';
    // It keeps no history: a job is done when its row is gone.
    return {
      isSettled: async (jobId) => (await count(`${jobs} where id = $1`, jobId)) === 0,
      countSettled: async (added) => added - (await count(jobs)),
      countStored: () => count(jobs),
    };
  },
};
