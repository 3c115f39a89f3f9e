import { expect, test } from 'vitest';
import { createRunApp } from '../../e2e/support/runs.ts';
import { defineMachine, defineWorkflow } from '../index.ts';

const door = defineMachine('door', {
  initial: 'shut',
  states: { shut: { on: { open: 'ajar' } }, ajar: { final: 'completed' } },
});
const nap = defineWorkflow('nap', {}).sleep('rest', '1h');

test('machines are listed newest first, by status and in pages, without workflow runs', async () => {
  const { weir, machineReaches } = await createRunApp({ machines: [door], workflows: [nap] });
  const older = await weir.machines.start(door, {});
  const newer = await weir.machines.start(door, {});
  await weir.workflows.start(nap, {});
  await weir.machines.cancel(older.id);
  await machineReaches(older.id, 'cancelled');

  const { items, nextCursor } = await weir.machines.list({ limit: 1 });
  expect(items).toMatchObject([{ id: newer.id }]);
  const rest = { items: [{ id: older.id }], nextCursor: null };
  expect(await weir.machines.list({ cursor: nextCursor })).toMatchObject(rest);
  expect(await weir.machines.list({ status: 'cancelled' })).toMatchObject(rest);
});

test('groups are listed by name with their figures, without queues', async () => {
  const { weir } = await createRunApp({}, { idle: true });
  await weir.groups.update('openai', { costBudget: 12 });
  await weir.groups.pause('stripe');
  await weir.queues.pause('mail');

  expect((await weir.groups.list()).items).toMatchObject([
    { name: 'openai', waiting: 0, running: 0, costInUse: 0, costBudget: 12, paused: false },
    { name: 'stripe', costBudget: null, paused: true },
  ]);
});
