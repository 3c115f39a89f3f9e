// An application that uses every feature; see tour.ts.
import { once as event } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import postgres from 'postgres';
import { defineConfig, defineJob, defineMachine, defineWorkflow, PermanentError } from 'weir-queue';

const shop = postgres(process.env.DATABASE_URL.replace('?pgbouncer=true', ''), {
  max: 2,
  prepare: false,
  onnotice() {},
  unref_sockets: true,
});
const echo = (name, options) => defineJob(name, { ...options, run: (input) => input });
const tick = echo('tick');

const jobs = [
  tick,
  echo('echo'),
  echo('report'),
  echo('metered', { concurrencyGroup: 'metered' }),
  defineJob('call', {
    queue: 'providers',
    concurrencyGroup: 'tenant:acme',
    costUnits: 2,
    backoff: 10,
    async run({ flaky }, ctx) {
      ctx.log.info('Calling');
      ctx.progress(0.5);
      await sleep(5);
      if (flaky && ctx.attempt === 1) throw new Error('The provider said no.');
      await ctx.weir.enqueue('echo', 'called', { idempotencyKey: ctx.jobId });
    },
  }),
  defineJob('charge', {
    maxAttempts: 20,
    backoff: 10,
    async run({ order }, { once }) {
      await shop.begin((tx) =>
        once(order, async () => void (await tx`insert into shop.charges values (${order})`), { tx }),
      );
      return once(`receipt:${order}`, () => Math.random(), { atMostOnce: true });
    },
  }),
  defineJob('picky', {
    run({ fixed }) {
      if (!fixed) throw new PermanentError('No such customer');
    },
  }),
  defineJob('endless', { queue: 'endless', run: (_, { signal }) => event(signal, 'abort') }),
];

const child = defineWorkflow('child').step('work', { run: ({ n }) => ({ twice: 2 * n }) });

const flow = defineWorkflow('flow')
  .forEach('each', { items: () => [1, 2, 3], into: 'squares', run: (n) => n * n })
  .startWorkflows('kids', { workflow: child, inputs: () => [{ n: 4 }], into: 'kids' })
  .sleep('nap', 20)
  .waitForSignal('approve', { into: 'approver' });

const order = defineMachine('order', {
  initial: 'open',
  states: {
    open: { on: { pay: 'paid' } },
    paid: { entry: { run: () => ({ data: { packed: true } }) }, after: { delay: 20, to: 'sent' } },
    sent: { final: 'completed' },
  },
});

export default defineConfig({
  jobs,
  workflows: [flow, child],
  machines: [order],
  groups: { 'tenant:*': { costBudget: 6 }, metered: { rateLimit: { units: 5, per: '1s' } } },
  schedules: {
    often: { cron: '* * * * * *', job: tick, input: ({ scheduledFor }) => scheduledFor.toISOString() },
    yearly: { cron: '0 12 3 4 *', timezone: 'Europe/Berlin', job: tick, input: 'by hand' },
  },
  alerts: { channels: [{ type: 'webhook', url: process.env.TOUR_WEBHOOK, secret: 'a secret for the tour' }] },
  pools: { default: { minWorkers: 1, maxWorkers: 1 } },
  lease: '1m',
  shutdownGrace: '1s',
  systemMemory: false,
});
