import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineMachine, defineWorkflow, PermanentError } from 'weir-queue';
import { z } from 'zod';

const specialist = defineWorkflow('specialist').step('analyse', {
  costUnits: 3,
  run: () => ({ sure: true }),
});

/** Its first round costs 30 and the second's plan 2, so the second's three searches do not fit in 40. */
const research = defineWorkflow('research-run', {
  input: z.object({ topic: z.string(), round: z.number().default(0), apiKey: z.string().optional() }),
  maxTransitions: 20,
  maxForEachItems: 12,
  maxStateBytes: 32_768,
  maxCostUnits: 40,
  maxStartedWorkflows: 8,
})
  .step('plan', {
    costUnits: 2,
    run: ({ round }) => ({
      round: round + 1,
      tasks: round === 0 ? ['prices', 'suppliers', 'permits', 'rivals'] : ['flow', 'sodium', '<b>lead</b>'],
    }),
  })
  .forEach('research', {
    items: ({ tasks }) => tasks,
    into: 'results',
    append: true,
    costUnits: 5,
    run: (task) => `about ${task}`,
  })
  .startWorkflows('specialists', {
    workflow: specialist,
    inputs: ({ round }) => (round === 1 ? [{}, {}] : []),
  })
  .step('review', { costUnits: 2, run: ({ round }) => ({ needsMore: round < 2 }) })
  .goto('again', { to: 'plan', when: ({ needsMore }) => needsMore })
  .step('write', { costUnits: 5, run: () => ({ report: 'done' }) });

/** Its child spends more than it may. */
const delegate = defineWorkflow('delegate', { maxCostUnits: 2 }).startWorkflows('ask', {
  workflow: specialist,
  inputs: () => [{}],
});

/** Fails after its signal until the label is fixed. */
const publish = defineWorkflow('publish', { input: z.object({ label: z.string() }) })
  .waitForSignal('approval', { into: 'approval' })
  .step('upload', {
    run({ label }) {
      if (!existsSync(`${label}.fixed`)) throw new PermanentError('The bucket is <b>gone</b>');
    },
  });

/** Fans out once, then loops without jobs. */
const sprawl = defineWorkflow('sprawl', { input: z.object({ items: z.number() }), maxTransitions: 120 })
  .forEach('each', {
    items: ({ items }) => Array.from({ length: items }, (_, index) => index),
    run: (item) => item,
  })
  .sleep('rest', 0)
  .goto('again', { to: 'rest' });

/** Books two things at once and then cannot pay, until the label is fixed. Undoing waits for "LABEL-undo". */
const trip = defineWorkflow('trip', { input: z.object({ label: z.string() }) })
  .step('reserve', {
    costUnits: 1,
    run: () => ({ seat: '14C' }),
    async compensate({ label }, { signal }) {
      while (!existsSync(`${label}-undo.fixed`)) await sleep(20, undefined, { signal });
    },
  })
  .parallel('book', {
    hotel: { costUnits: 2, run: () => ({ room: 12 }) },
    car: { costUnits: 3, run: () => ({ plate: 'B 42' }) },
  })
  .step('pay', {
    run({ label }) {
      if (!existsSync(`${label}.fixed`)) throw new PermanentError('The card was declined');
    },
  });

/** Releases from "notify-removed" on lack its last step. */
const approved = defineWorkflow('onboard').waitForSignal('approval');
const onboard = existsSync('notify-removed.fixed') ? approved : approved.step('notify', { run() {} });

const order = defineMachine('order', {
  initial: 'pending',
  maxCostUnits: 50,
  events: { pay: z.object({ amount: z.number() }) },
  states: {
    pending: {
      on: { pay: [{ to: 'review', when: (_data, { amount }) => amount > 1000 }, { to: 'charging' }] },
      after: { delay: '1d', to: 'expired' },
    },
    review: { on: { approve: 'charging', remind: 'review', refuse: 'pending' } },
    charging: {
      entry: { costUnits: 2, run: () => ({ event: 'charged', data: { receipt: 'r1' } }) },
      on: { charged: 'done' },
    },
    done: { final: 'completed' },
    expired: { final: 'cancelled' },
  },
});

/** The part of the config that the specs of runs use. */
export const runDefinitions = {
  workflows: [research, specialist, delegate, publish, sprawl, trip, onboard],
  machines: [order],
};
