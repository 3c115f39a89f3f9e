// The two imports from dist are the package's public entry points, as built.
import { createClient, defineConfig, defineJob, defineWorkflow } from '../../dist/lib/index.js';
import { startWorker } from '../../dist/worker/index.js';
import { groupOf, type Payload, slots } from '../harness/workloads.ts';
import { openCounter } from './counter.ts';
import type { Engine, Handler, Queue } from './index.ts';
import { runCommand } from './weir-command.ts';

const jobRunning = (handler: Handler) =>
  defineJob('bench', { run: (payload: Payload, { jobId }) => handler(payload, jobId) });

const start = (databaseUrl: string, concurrency: number, handler: Handler) =>
  startWorker(defineConfig({ jobs: [jobRunning(handler)] }), { databaseUrl, concurrency });

/** Weir with its defaults, history and metrics included. */
export const queue: Queue = {
  install: async (url) => void (await runCommand(url, 'migrate')),

  async connect(databaseUrl, workload) {
    const client = createClient({ databaseUrl });
    const job = jobRunning(async () => {});
    const hints = { concurrencyGroup: ({ n }: Payload) => groupOf(workload, n), concurrencyLimit: 1 };
    return {
      add: (payload) => client.enqueue(job, payload),
      addMany: (payloads) => client.enqueueMany(job, payloads, workload.groups ? hints : {}),
      stop: () => client.close(),
    };
  },

  work: async (url, _workload, handler) => start(url, slots, handler),

  hold: async (url, handler) => start(url, 1, handler),

  async inspect(url) {
    const count = await openCounter(url);
    return {
      isSettled: async (jobId) => (await count('weir.finished where job_id = $1', jobId)) > 0,
      countSettled: () => count(`weir.finished where state = 'completed'`),
      countStored: () => count('weir.jobs'),
    };
  },
};

/** Weir's workflows, with their defaults. */
export const engine: Engine = {
  async open(databaseUrl, step) {
    const stepAt = (index: number) => ({
      run: async (state: { run: number; result: number }) => ({
        result: await step(state.run, index, state.result),
      }),
    });
    const workflow = defineWorkflow<'bench', { run: number; result: number }>('bench', {})
      .step('a', stepAt(0))
      .step('b', stepAt(1))
      .step('c', stepAt(2))
      .step('d', stepAt(3))
      .step('e', stepAt(4));

    await queue.install(databaseUrl);
    await startWorker(defineConfig({ jobs: [], workflows: [workflow] }), { databaseUrl, concurrency: slots });
    const client = createClient({ databaseUrl });
    const count = await openCounter(databaseUrl);
    return {
      start: (run) => client.workflows.start(workflow, { run, result: 0 }),
      countCompleted: () => count(`weir.runs where status = 'completed'`),
    };
  },
};
