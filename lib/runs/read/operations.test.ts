import { expect, test } from 'vitest';
import { setUpOperations } from '../../../e2e/support/operations.ts';
import { defineMachine, defineWorkflow, PermanentError } from '../../index.ts';
import { machineOperations as machines, workflowOperations as workflows } from '../operations.ts';
import { compareStates } from './changes.ts';

const leaf = defineWorkflow('leaf').step('grow', { costUnits: 3, run: () => {} });
const twig = defineWorkflow('twig').startWorkflows('leaves', { workflow: leaf, inputs: () => [{}, {}] });
const tree = defineWorkflow('tree', { maxCostUnits: 29 })
  .step('plan', { costUnits: 2, run: ({ round = 0 }) => ({ round: round + 1 }) })
  .forEach('search', {
    items: () => [{ q: 'a', token: 't0p' }, { q: 'b' }, { q: 'x'.repeat(500) }],
    into: 'found',
    append: true,
    costUnits: 4,
    backoff: [0],
    run({ q }, _state, { attempt }) {
      if (q === 'b' && attempt === 1) throw new Error('busy');
      return q[0];
    },
  })
  .startWorkflows('twigs', { workflow: twig, inputs: () => [{}] })
  .goto('again', { to: 'plan', when: ({ round }) => round < 2 });

const door = defineMachine('door', {
  initial: 'shut',
  states: {
    shut: { on: { open: 'ajar' }, after: { delay: '2h', to: 'rusted' } },
    ajar: { on: { push: 'shut' } },
    rusted: { final: 'failed' },
  },
});

async function setUp(config) {
  const kit = await setUpOperations();
  await kit.work(config);
  const reaches = (id, expected, family = workflows) =>
    expect.poll(() => kit.call(family.get, { id })).toMatchObject(expected);
  return { ...kit, reaches };
}

async function everyPage(read) {
  const items = [];
  let cursor = null;
  do {
    const page = await read(cursor);
    items.push(...page.items);
    cursor = page.nextCursor;
  } while (cursor);
  return items;
}

test('a held run reads back with its hold, history, totals, branches and children', async () => {
  const { call, weir, reaches } = await setUp({ workflows: [tree, twig, leaf] });
  const { id } = await weir.workflows.start(tree, {});
  await reaches(id, {
    status: 'over_budget',
    budget: { costUnits: { used: 26, limit: 29 }, startedWorkflows: { used: 3 } },
    hold: { leastLimit: 38, message: '"search" needs 12 cost units, and 3 of 29 are left (maxCostUnits).' },
  });

  // Totals and passes carry across pages.
  const history = await everyPage((cursor) => call(workflows.transitions, { id, cursor, limit: 2 }));
  expect(history.map(({ step, pass, cost, total, failures }) => [step, pass, cost, total, failures])).toEqual(
    [
      ['plan', 1, 2, 2, 0],
      ['search', 1, 16, 18, 1],
      ['twigs', 1, 6, 24, 0],
      ['again', 1, 0, 24, 0],
      ['plan', 2, 2, 26, 0],
    ],
  );
  expect((await call(workflows.transitions, { id, from: 4 })).items).toEqual(history.slice(3));

  const progress = await call(workflows.progress, { id });
  expect(progress).not.toHaveProperty('state');
  expect(progress.steps.map(({ step, passes, cost }) => [step, passes, cost])).toEqual([
    ['search', 1, 16],
    ['twigs', 1, 6],
    ['again', 1, 0],
    ['plan', 2, 4],
  ]);

  expect(
    await everyPage((cursor) => call(workflows.branches, { id, seq: 2, cursor, limit: 2 })),
  ).toMatchObject([
    { item: 0, status: 'completed', cost: 4, attempts: [] },
    { item: 1, value: { q: 'b' }, cost: 8, attempts: [{ outcome: 'failed', error: 'busy' }] },
    { item: 2, value: null },
  ]);
  expect(await call(workflows.branches, { id, seq: 2, outcome: 'open' })).toMatchObject({
    items: [],
    counts: { open: 0, completed: 3 },
  });
  const [{ child, cost }] = (await call(workflows.branches, { id, seq: 3 })).items;
  expect([child.name, cost]).toEqual(['twig', 6]);
  const leaves = await everyPage((cursor) => call(workflows.children, { id: child.id, cursor, limit: 1 }));
  expect(leaves.map(({ name, budget }) => [name, budget.costUnits.used])).toEqual([
    ['leaf', 3],
    ['leaf', 3],
  ]);
  expect((await call(workflows.list, { parentId: child.id })).items).toEqual(leaves.toReversed());

  await weir.workflows.resume(id, { maxCostUnits: 100 });
  await reaches(id, { status: 'completed', waitingFor: null });
  const found = ['a', 'b', 'x'];
  expect((await call(workflows.state, { id, seq: 0 })).state).toEqual({});
  expect((await call(workflows.state, { id, seq: 2 })).state).toEqual({ round: 1, found });
  expect((await call(workflows.changes, { id, seq: 6 })).keys).toMatchObject([
    { key: 'round', change: 'same', after: { value: 2 } },
    { key: 'found', change: 'appended', before: { length: 3 }, after: { value: found } },
  ]);
  await expect(call(workflows.changes, { id, seq: 8 })).rejects.toThrow(
    `Run ${id} has no transition 8. Its latest is 7.`,
  );
});

test('only admins see secrets in states, changes, items and payloads', async () => {
  const { as, weir, reaches } = await setUp({ workflows: [tree, twig, leaf], machines: [door] });
  const { id } = await weir.workflows.start(tree, { apiKey: 't0p', headers: { authorization: 't0p' } });
  const machine = await weir.machines.start(door, { password: 't0p' });
  await weir.machines.send(machine.id, 'open', { secret: 't0p' });
  await reaches(id, { status: 'over_budget' });
  await reaches(machine.id, { state: 'ajar' }, machines);

  for (const [operation, input] of [
    [workflows.get, { id }],
    [workflows.state, { id, seq: 1 }],
    [workflows.changes, { id, seq: 0 }],
    [workflows.branches, { id, seq: 2 }],
    [machines.get, { id: machine.id }],
    [machines.transitions, { id: machine.id }],
    [machines.state, { id: machine.id, seq: 2 }],
  ]) {
    expect(JSON.stringify(await as('operator')(operation, input))).not.toContain('t0p');
    expect(JSON.stringify(await as('admin')(operation, input))).toContain('t0p');
  }
});

test('a machine says what it waits for, counts its moves, and lists no large payload', async () => {
  const { call, weir, reaches } = await setUp({ machines: [door] });
  const { id } = await weir.machines.start(door, {});
  await reaches(
    id,
    { waitingFor: 'It waits for the event "open", and otherwise goes to "rusted" in 2 hours.' },
    machines,
  );
  const large = 'x'.repeat(5000);
  for (const event of ['open', 'push', 'open', 'open']) await weir.machines.send(id, event, large);
  await reaches(id, { state: 'ajar', seq: 4, lastSeq: 5 }, machines);

  const { moves } = await call(machines.progress, { id });
  expect(moves.toSorted((a, b) => a.times - b.times)).toEqual([
    { from: 'ajar', to: 'shut', times: 1 },
    { from: 'shut', to: 'ajar', times: 2 },
  ]);
  const last = (await call(machines.transitions, { id })).items.at(-1);
  expect(last).toMatchObject({ kind: 'rejected', event: 'open', payloadOmitted: true });
  expect(last).not.toHaveProperty('payload');
  expect((await call(machines.state, { id, seq: 5 })).payload).toBe(large);
  await expect(call(workflows.get, { id })).rejects.toMatchObject({ code: 'not_found' });
  expect((await call(workflows.list, { name: 'door' })).items).toEqual([]);
});

test('lists page through every status newest first, and the nearest runs start with the held', async () => {
  const gate = defineWorkflow('gate')
    .step('pay', {
      costUnits: 5,
      run({ fail }) {
        if (fail) throw new PermanentError('no');
      },
    })
    .waitForSignal('go', { timeout: '3d' });
  const { call, weir, reaches } = await setUp({ workflows: [gate] });
  const ids = [];
  for (const [input, maxCostUnits, status] of [
    [{}, 4, 'over_budget'],
    [{}, 6, 'waiting'],
    [{ fail: true }, 5, 'failed'],
    [{}, 50, 'waiting'],
  ]) {
    ids.push((await weir.workflows.start(gate, input, { maxCostUnits })).id);
    await reaches(ids.at(-1), { status });
  }
  await reaches(ids[1], { waitingFor: 'It waits for the signal "go", and fails in 3 days without it.' });
  const unknown = await weir.workflows.start('gat', { typo: true });
  await reaches(unknown.id, {
    begun: false,
    waitingFor: expect.stringContaining('No worker has loaded a workflow named "gat"'),
  });
  expect((await call(workflows.state, { id: unknown.id, seq: 0 })).state).toEqual({ typo: true });

  const listed = async (filter) =>
    (await everyPage((cursor) => call(workflows.list, { ...filter, cursor, limit: 2 }))).map(({ id }) => id);
  expect(await listed({})).toEqual([unknown.id, ...ids.toReversed()]);
  expect(await listed({ name: 'gate', status: 'waiting' })).toEqual([ids[3], ids[1]]);
  expect((await call(workflows.list, { status: 'failed' })).items).toMatchObject([
    { lastError: '"pay" failed: no' },
  ]);
  expect((await call(workflows.counts, { name: 'gate' })).counts).toMatchObject({
    running: 0,
    waiting: 2,
    over_budget: 1,
    failed: 1,
  });
  const nearest = await call(workflows.nearest);
  expect([nearest.items.map(({ id }) => id), nearest.unfinished]).toEqual([[ids[0], ids[1], ids[3]], 4]);
  expect((await call(workflows.definitions)).items.map(({ name }) => name)).toEqual(['gate']);
  expect((await call(machines.definitions)).items).toEqual([]);
});

test('a comparison of huge states is small, and keeps the keys that changed', () => {
  const many = Object.fromEntries(
    Array.from({ length: 5000 }, (_, index) => [`key${index}`, 'x'.repeat(800)]),
  );
  const { keys, moreKeys } = compareStates(
    { name: 'vi', role: 'viewer' },
    { ...many, gone: 1 },
    { ...many, key4000: 'y'.repeat(1e6) },
  );
  expect(JSON.stringify(keys).length).toBeLessThan(20_000);
  expect(moreKeys).toBe(4901);
  expect(keys.filter(({ change }) => change !== 'same')).toEqual([
    {
      key: 'key4000',
      change: 'replaced',
      before: { type: 'string', length: 800, bytes: 802 },
      after: { type: 'string', length: 1e6, bytes: 1e6 + 2 },
    },
    { key: 'gone', change: 'removed', before: { type: 'other', length: 0, bytes: 1, value: 1 } },
  ]);
});
