import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { createGate, createRunApp } from '../../e2e/support/runs.ts';
import { createTestWeir } from '../../worker/testing/index.ts';
import { defineConfig, defineMachine } from '../index.ts';

function orders(charge: (signal: AbortSignal) => unknown = () => {}) {
  return defineMachine('order', {
    initial: 'pending',
    data: z.object({ paid: z.number().default(0), receipt: z.string().optional() }),
    events: { pay: z.object({ amount: z.number() }) },
    states: {
      pending: {
        on: {
          pay: [
            { to: 'review', when: (_data, { amount }) => amount > 1000 },
            {
              to: 'charging',
              when: (_data, { amount }) => amount > 0,
              update: (_data, { amount }) => ({ paid: amount }),
            },
          ],
        },
        after: { delay: '1d', to: 'expired' },
      },
      review: { on: { approve: 'charging' } },
      charging: {
        entry: {
          concurrencyGroup: 'stripe',
          costUnits: 2,
          maxAttempts: 1,
          async run({ paid }, { signal, event }) {
            await charge(signal);
            return { event: 'charged', data: { receipt: `${event?.name}-${paid}` } };
          },
        },
        on: { charged: 'packing' },
      },
      packing: { on: { ship: 'done' } },
      done: { final: 'completed' },
      expired: { final: 'cancelled' },
    },
  });
}

test('events apply in order, wait for an entry action, and are recorded when rejected', async () => {
  const gate = createGate();
  const order = orders(gate.pass);
  const { weir, machineReaches, quiet } = await createRunApp({ machines: [order] });
  const { id } = await weir.machines.start(order, {});
  await weir.machines.send(id, 'ship');
  await weir.machines.send(id, 'pay', { amount: 'ten' } as never);
  await weir.machines.send(id, 'pay', { amount: 0 });
  await weir.machines.send(id, 'pay', { amount: 10 });
  await expect.poll(() => weir.machines.get(id)).toMatchObject({ status: 'running', state: 'charging' });
  await weir.machines.send(id, 'ship');
  await weir.machines.send(id, 'approve');
  expect((await weir.jobs.list({ group: 'stripe' })).items).toMatchObject([{ name: 'order/charging' }]);
  gate.open();

  expect(await machineReaches(id, 'completed')).toMatchObject({
    state: 'done',
    data: { paid: 10, receipt: 'pay-10' },
    budget: { transitions: { used: 3 }, costUnits: { used: 2 } },
  });
  await quiet();
  expect((await weir.machines.transitions(id)).items).toMatchObject([
    { kind: 'state', step: 'pending' },
    { kind: 'rejected', event: 'ship', reason: 'State "pending" does not accept "ship".' },
    { kind: 'rejected', event: 'pay', reason: expect.stringContaining('payload.amount') },
    { kind: 'rejected', event: 'pay', reason: expect.stringContaining('No guard') },
    { kind: 'state', step: 'charging', from: 'pending', event: 'pay', payload: { amount: 10 }, cost: 2 },
    { kind: 'state', step: 'packing', event: 'charged' },
    { kind: 'state', step: 'done', event: 'ship', outcome: 'completed' },
    { kind: 'rejected', event: 'approve', reason: 'The machine had ended.' },
  ]);
  await expect(weir.machines.send(id, 'ship')).rejects.toMatchObject({ code: 'conflict' });
  expect(await weir.workflows.get(id)).toBeNull();
});

test('a timer fires unless an event was sent before it was due, however late a worker comes', async () => {
  const order = orders();
  const weir = await createTestWeir(defineConfig({ machines: [order] }), {
    databaseUrl: process.env.WEIR_TEST_SERVER_URL,
  });
  onTestFinished(() => weir.close());
  const [early, late] = [await weir.machines.start(order, {}), await weir.machines.start(order, {})];
  await weir.drain({ through: '23h' });
  await weir.machines.send(early.id, 'pay', { amount: 5000 });
  await weir.advance('2h');
  await weir.machines.send(late.id, 'pay', { amount: 5000 });
  await weir.drain({ through: '3d' });

  expect(await weir.machines.get(early.id)).toMatchObject({ status: 'waiting', state: 'review' });
  expect(await weir.machines.get(late.id)).toMatchObject({ status: 'cancelled', state: 'expired' });
  await expect(weir.machines.retry(late.id)).rejects.toThrow('final state');
});

test.for([{ maxCostUnits: 1 }, { maxTransitions: 0 }, { maxStateBytes: 10 }])(
  '%o holds a machine and keeps its event',
  async (limit) => {
    const order = orders();
    const { weir, machineReaches } = await createRunApp({ machines: [order] });
    const { id } = await weir.machines.start(order, {}, limit);
    await weir.machines.send(id, 'pay', { amount: 10 });
    await weir.machines.send(id, 'ship');
    const [name] = Object.keys(limit);
    expect(await machineReaches(id, 'over_budget')).toMatchObject({
      state: 'pending',
      data: { paid: 0 },
      hold: { limit: name },
    });
    await weir.machines.resume(id, { [name!]: 100 });
    expect((await machineReaches(id, 'completed')).data).toEqual({ paid: 10, receipt: 'pay-10' });
  },
);

test('a failed entry action fails the machine, and a retry reruns it and then applies what was sent', async () => {
  let calls = 0;
  const order = orders(() => {
    if (++calls === 1) throw new Error('declined');
  });
  const { weir, machineReaches } = await createRunApp({ machines: [order] });
  const { id } = await weir.machines.start('order');
  await weir.machines.send(id, 'pay', { amount: 10 });
  expect((await machineReaches(id, 'failed')).error?.message).toBe('"charging" failed: declined');
  await weir.machines.send(id, 'ship');
  await weir.machines.retry(id);
  expect((await machineReaches(id, 'completed')).budget.costUnits.used).toBe(4);
});

test('hundreds of events from many senders are each applied once, in order for each sender', async () => {
  const counter = defineMachine('counter', {
    initial: 'on',
    data: z.object({ seen: z.array(z.number()).default([]) }),
    events: { add: z.number() },
    states: {
      on: { on: { add: { to: 'on', update: ({ seen }, n) => ({ seen: [...seen, n] }) }, stop: 'off' } },
      off: { final: 'completed' },
    },
  });
  const { weir, work, machineReaches } = await createRunApp({ machines: [counter] });
  await work();
  const { id } = await weir.machines.start(counter, {});
  const sent = [0, 1, 2].map((sender) => Array.from({ length: 80 }, (_, n) => sender * 100 + n));
  await Promise.all(
    sent.map(async (numbers) => {
      for (const n of numbers) await weir.machines.send(id, 'add', n);
    }),
  );
  await weir.machines.send(id, 'stop');
  const { seen } = (await machineReaches(id, 'completed')).data as { seen: number[] };
  expect([0, 1, 2].map((sender) => seen.filter((n) => Math.floor(n / 100) === sender))).toEqual(sent);
});

test('a machine waits for a state that a deploy removed', async () => {
  const first = defineMachine('door', {
    initial: 'shut',
    states: { shut: { on: { push: 'open' } }, open: { final: 'completed' } },
  });
  const second = defineMachine('door', { initial: 'open', states: { open: { final: 'completed' } } });
  const { weir, work, worker, machineReaches } = await createRunApp({ machines: [first] });
  const { id } = await weir.machines.start(first);
  await machineReaches(id, 'waiting');
  await worker!.stop();
  const deployed = await work({ machines: [second] });
  await weir.machines.send(id, 'push');
  await expect.poll(() => weir.machines.get(id)).toMatchObject({ status: 'waiting', missing: 'shut' });
  await deployed.stop();
  await work();
  await machineReaches(id, 'completed');
});
