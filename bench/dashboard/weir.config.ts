import { setTimeout as sleep } from 'node:timers/promises';
import { defineConfig, defineJob, defineMachine, defineWorkflow } from '../../dist/lib/index.js';

export const queues = ['providers', 'mail', 'billing', 'exports', 'search', 'webhooks', 'media', 'reports'];

/** Handler `n` is in queue `n % 8`. Those of the first queue have groups. */
export const handlers = Array.from({ length: 40 }, (_, index) => `${queues[index % 8]}-task-${index}`);

/** Slow, so that the backlog is still there when the last request has been timed. */
const slow = handlers.map((name, index) =>
  defineJob(name, { queue: queues[index % 8], run: (_, { signal }) => sleep(2000, undefined, { signal }) }),
);

export const empty = defineJob('empty', { queue: 'drain', run() {} });
export const member = defineJob('member', { queue: 'flows', run() {} });

export const research = defineWorkflow('research', { queue: 'flows', maxCostUnits: 60 })
  .step('plan', { run: async () => ({ topics: Array.from({ length: 12 }, (_, index) => `topic ${index}`) }) })
  .forEach('read', {
    items: (state) => state.topics,
    into: 'notes',
    run: async (topic) => `Notes on ${topic}`,
  })
  .waitForSignal('approval', { into: 'approval' })
  .step('publish', { run: async () => ({ published: true }) });

export const order = defineMachine('order', {
  queue: 'flows',
  initial: 'pending',
  states: { pending: { on: { pay: 'paid' } }, paid: { final: 'completed' } },
});

export default defineConfig({
  jobs: [...slow, empty, member],
  workflows: [research],
  machines: [order],
  queues: Object.fromEntries(queues.map((queue) => [queue, { costBudget: 4 }])),
  groups: { 'tenant:*': { costBudget: 2 } },
  schedules: { nightly: { cron: '30 2 * * *', job: member } },
  pools: {
    main: { queues: [...queues, 'flows'], minWorkers: 1, maxWorkers: 1, concurrency: 48 },
    drain: { queues: ['drain'], minWorkers: 1, maxWorkers: 1, concurrency: 24 },
  },
  systemMemory: false,
  shutdownGrace: '1s',
});
