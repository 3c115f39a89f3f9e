// The application that a chaos run works on. Each process writes down what its handlers do; see check.ts.
import { openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import postgres from 'postgres';
import { defineConfig, defineJob, defineMachine, defineWorkflow, Snooze } from 'weir-queue';
import limits from './limits.json' with { type: 'json' };

let file;
let serial = 0;
let ledger;

function note(entry) {
  if (!file) {
    file = openSync(join(process.env.CHAOS_FOLDER, `${process.pid}.jsonl`), 'a');
    // So that a run which the process never ends is known to have lasted until now.
    setInterval(() => note({}), 50).unref();
  }
  writeSync(file, `${JSON.stringify({ at: Number(process.hrtime.bigint() / 1000n) / 1000, ...entry })}\n`);
}

/** Notes a run from start to end. What it weighs is worked out here, not read from Weir. */
async function noted(ctx, facts, work) {
  const run = ++serial;
  note({ run, job: ctx.jobId, attempt: ctx.attempt, ...facts });
  try {
    const result = await work();
    note({ ended: run, ok: true });
    return result;
  } catch (error) {
    note({ ended: run, ok: false });
    throw error;
  }
}

function job(name, { queue = 'default', group = () => undefined, cost = () => 1, ...options }, work) {
  return defineJob(name, {
    queue,
    concurrencyGroup: group,
    costUnits: cost,
    backoff: 20,
    ...options,
    run: (input, ctx) =>
      noted(ctx, { name, n: input.n, queue, group: group(input), cost: cost(input) }, () => work(input, ctx)),
  });
}

const inTenant = { queue: 'providers', group: ({ n }) => `tenant:${n % 7}`, cost: ({ n }) => 1 + (n % 4) };
const snoozed = new Set();

const jobs = [
  job('quick', { queue: 'bulk' }, ({ n }) => (n % 4 === 0 ? sleep(1) : undefined)),
  job('call', inTenant, ({ n }) => sleep(5 + (n % 20))),
  job('metered', { queue: 'providers', group: () => 'metered', cost: ({ n }) => 1 + (n % 3) }, () =>
    sleep(2),
  ),
  job('single', { group: ({ n }) => `user:${n % 40}` }, () => sleep(10)),
  job('deaf', { ...inTenant, timeout: 100, maxAttempts: 2 }, () => sleep(300)),
  job('flaky', {}, async ({ n }, { attempt }) => {
    if (n % 5 === 0 && !snoozed.has(n) && snoozed.add(n)) throw new Snooze(50);
    if (attempt <= n % 4) throw new Error('The provider said no.');
  }),
  job('charge', { maxAttempts: 50 }, async ({ n }, { once }) => {
    ledger ??= postgres(process.env.DATABASE_URL, {
      max: 2,
      query_timeout: 3,
      connect_timeout: 2,
      unref_sockets: true,
    });
    await ledger.begin(async (tx) => {
      await tx`set local idle_in_transaction_session_timeout = '3s'`;
      await once(n, () => tx`insert into ledger (n) values (${n})`.then(() => {}), { tx });
    });
    await sleep(5);
  }),
  job('send', { maxAttempts: 20 }, ({ n }, { once }) =>
    once(n, () => sleep(5, note({ sent: n })), { atMostOnce: true }),
  ),
  job('tick', {}, () => {}),
  job('batch-done', {}, () => {}),
];

const spending = (name, cost, work) => ({
  costUnits: cost,
  concurrencyGroup: 'agents',
  run(...parameters) {
    const [state, ctx] = parameters.slice(-2);
    const facts = { name, tree: state.n, queue: 'providers', group: 'agents', cost };
    return noted(ctx, facts, () => sleep(5).then(() => work(state, ctx)));
  },
});

const helper = defineWorkflow('helper', { queue: 'providers' }).step(
  'help',
  spending('help', 2, () => {}),
);

const agent = defineWorkflow('agent', { queue: 'providers', backoff: 20 })
  .step(
    'plan',
    spending('plan', 1, ({ trail = '' }) => ({ trail: `${trail}p` })),
  )
  .forEach('ask', {
    items: () => [1, 2],
    ...spending('ask', 3, ({ n }, { attempt }) => {
      if (n % 3 === 0 && attempt === 1) throw new Error('The provider said no.');
    }),
  })
  .startWorkflows('helpers', { workflow: helper, inputs: ({ n }) => [{ n }, { n }] })
  .goto('again', { to: 'plan', when: ({ trail }) => trail === 'p' })
  .step(
    'write',
    spending('write', 1, ({ trail }) => ({ trail: `${trail}w` })),
  );

const tally = defineMachine('tally', {
  initial: 'open',
  states: {
    open: {
      on: { add: { to: 'open', update: ({ seen = [] }, n) => ({ seen: [...seen, n] }) }, close: 'closed' },
    },
    closed: { final: 'completed' },
  },
});

export default defineConfig({
  jobs,
  workflows: [agent, helper],
  machines: [tally],
  ...limits,
  schedules: {
    tick: {
      cron: '* * * * * *',
      job: jobs.find(({ name }) => name === 'tick'),
      overlap: 'allow',
      input: ({ scheduledFor }) => ({ n: scheduledFor.getTime() }),
    },
  },
  pools: { default: { minWorkers: 1, maxWorkers: 2, concurrency: 20 } },
  lease: '3s',
  shutdownGrace: '1s',
  systemMemory: false,
});
