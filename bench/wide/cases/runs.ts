import { deepEqual } from 'node:assert/strict';
import { type AnyWorkflow, defineMachine, defineWorkflow } from '../../../dist/lib/index.js';
import { fromCallers, range, until } from '../../harness/timing.ts';
import { slots } from '../../harness/workloads.ts';
import type { Case } from '../case.ts';
import type { Rig } from '../rig.ts';

const counting = (name: string) =>
  defineWorkflow<string, { n: number }>(name, { maxStartedWorkflows: 1_000_000 });
const increment = { run: async ({ n }: { n: number }) => ({ n: n + 1 }) };
const oneStep = counting('one-step').step('a', increment);

/** Waits until `total` runs have this status, and throws if one fails or is held. */
async function reach({ count, sql }: Rig, status: string, total: number): Promise<void> {
  await until(async () => {
    const [stuck] =
      await sql`select status, error, hold from weir.runs where status in ('failed', 'over_budget') limit 1`;
    if (stuck) throw new Error(`a run stopped: ${JSON.stringify(stuck)}`);
    return (await count('weir.runs where status = $1', status)) >= total;
  }, 10);
}

/** Times one run from its start until it and its `children` have completed, and checks its state. */
async function timeRun(rig: Rig, workflow: AnyWorkflow, size: number, expected: object, children = 0) {
  await rig.work({ workflows: [workflow, oneStep] });
  const id = await rig.time('run', size, async () => {
    const { id } = await rig.weir.workflows.start(workflow, { n: 0 });
    await reach(rig, 'completed', 1 + children);
    return id;
  });
  deepEqual((await rig.weir.workflows.get(id))?.state, expected);
  await rig.repeat('get', 5, () => rig.weir.workflows.get(id));
}

/** Runs of three steps. */
const workflows: Case = {
  size: [200, 'runs'],
  async run(rig, size) {
    const workflow = counting('three').step('a', increment).step('b', increment).step('c', increment);
    await rig.time('start', size, () =>
      fromCallers(slots, size, () => rig.weir.workflows.start(workflow, { n: 0 })),
    );
    await rig.work({ workflows: [workflow] });
    await rig.time('step', size * 3, () => reach(rig, 'completed', size));
    await rig.expectRows(`weir.runs where state ->> 'n' = '3'`, size);
  },
};

/** One run that goes round and round. */
const loop: Case = {
  size: [20, 'passes'],
  run(rig, size) {
    const workflow = counting('loop')
      .step('a', increment)
      .goto('again', { to: 'a', when: ({ n }) => n < size });
    return timeRun(rig, workflow, size, { n: size });
  },
};

/** Workflows and machines, through the client. */
export const runCases: Record<string, Case> = {
  workflows,
  loop,
  'fan-out': {
    size: [1000, 'items'],
    run(rig, size) {
      const workflow = defineWorkflow<string, { n: number }>('fan-out', { maxForEachItems: size }).forEach(
        'each',
        {
          items: () => range(size),
          into: 'results',
          run: async (item) => item + 1,
        },
      );
      return timeRun(rig, workflow, size, { n: 0, results: range(size, 1) });
    },
  },
  children: {
    size: [100, 'children'],
    run(rig, size) {
      const workflow = counting('parent').startWorkflows('children', {
        workflow: oneStep,
        inputs: () => range(size).map((n) => ({ n })),
        into: 'results',
      });
      return timeRun(rig, workflow, size, { n: 0, results: range(size, 1).map((n) => ({ n })) }, size);
    },
  },
  signals: {
    size: [200, 'runs'],
    async run(rig, size) {
      const workflow = counting('waiter').waitForSignal('approval', { into: 'approval', timeout: '1d' });
      await rig.work({ workflows: [workflow] });
      const runs = await Promise.all(range(size).map((n) => rig.weir.workflows.start(workflow, { n })));
      await reach(rig, 'waiting', size);
      await rig.time('signal and finish', size, async () => {
        await fromCallers(slots, size, (n) =>
          rig.weir.workflows.signal(String(runs[n]?.id), 'approval', true),
        );
        await reach(rig, 'completed', size);
      });
    },
  },
  machines: {
    size: [200, 'machines'],
    async run(rig, size) {
      const order = defineMachine('order', {
        initial: 'pending',
        states: {
          pending: { on: { pay: 'charging' }, after: { delay: '1d', to: 'expired' } },
          charging: { entry: { run: async () => ({ event: 'charged' }) }, on: { charged: 'done' } },
          done: { final: 'completed' },
          expired: { final: 'cancelled' },
        },
      });
      await rig.work({ machines: [order] });
      const ids: string[] = [];
      await rig.time('start', size, async () => {
        await fromCallers(slots, size, async () => ids.push((await rig.weir.machines.start(order, {})).id));
        await reach(rig, 'waiting', size);
      });
      await rig.time('send and finish', size, async () => {
        await fromCallers(slots, size, (n) => rig.weir.machines.send(ids[n] as string, 'pay'));
        await reach(rig, 'completed', size);
      });
    },
  },
};
