import { expect, test } from 'vitest';
import { createGate, createRunApp } from '../../e2e/support/runs.ts';
import { defineJob, defineMachine, defineWorkflow } from '../index.ts';

test("a machine that is held on its entry action's event goes on when the limit is raised", async () => {
  const machine = defineMachine('m', {
    initial: 'a',
    maxTransitions: 0,
    states: { a: { entry: { run: () => ({ event: 'go' }) }, on: { go: 'b' } }, b: { final: 'completed' } },
  });
  const { weir, machineReaches } = await createRunApp({ machines: [machine] });
  const { id } = await weir.machines.start(machine);
  await machineReaches(id, 'over_budget');
  await weir.machines.resume(id, { maxTransitions: 1 });
  await machineReaches(id, 'completed');
});

test('an event that waited for the last entry action is recorded as rejected', async () => {
  const gate = createGate();
  const machine = defineMachine('m', {
    initial: 'a',
    states: { a: { entry: { run: (_data, { signal }) => gate.pass(signal) }, final: 'completed' } },
  });
  const { weir, history } = await createRunApp({ machines: [machine] });
  const { id } = await weir.machines.start(machine);
  await expect.poll(() => history(id, 'machines')).toContain('a open');
  await weir.machines.send(id, 'late');
  await expect
    .poll(async () => (await weir.jobs.list({ name: 'm:advance', state: 'completed' })).items)
    .toHaveLength(2);
  gate.open();
  await expect.poll(() => history(id, 'machines')).toContain('rejected a failed');
});

test('a hold counts what the step before it has just spent', async () => {
  const job = defineJob('mail', { costUnits: 5, run() {} });
  const flow = defineWorkflow('flow', { maxCostUnits: 10 })
    .step('spawn', { run: async (_state, { weir }) => void (await weir.enqueue(job, undefined)) })
    .step('dear', { costUnits: 10, run() {} });
  const { weir, reaches } = await createRunApp({ jobs: [job], workflows: [flow] });
  const { id } = await weir.workflows.start(flow);
  expect((await reaches(id, 'over_budget')).hold).toMatchObject({ used: 6, needed: 10 });
});

test('an owner stays held for as long as its limit holds any descendant', async () => {
  const child = defineWorkflow<'child', { cost: number }>('child')
    .waitForSignal('go')
    .step('spend', { costUnits: ({ cost }) => cost, run() {} });
  const parent = defineWorkflow('parent', { maxCostUnits: 1 }).startWorkflows('kids', {
    workflow: child,
    inputs: () => [{ cost: 50 }, { cost: 9 }, { cost: 5 }],
    wait: 'any',
  });
  const { weir, reaches, quiet } = await createRunApp({ workflows: [parent, child] });
  const { id } = await weir.workflows.start(parent);
  await quiet();
  const kids = (await weir.workflows.list({ parentId: id })).items.map((run) => run.id);
  for (const kid of kids) {
    await weir.workflows.signal(kid, 'go');
    await reaches(kid, 'over_budget');
  }
  await weir.workflows.cancel(kids[0]!);
  expect((await weir.workflows.get(id))!.hold).toMatchObject({ needed: 9 });
  expect((await weir.workflows.resume(id, { maxCostUnits: 9 })).hold).toMatchObject({ needed: 50 });
});

test('charging for a retry does not deadlock with cancelling its job', async () => {
  const flow = defineWorkflow('flow', { maxCostUnits: 1 }).step('flaky', {
    run: () => Promise.reject(new Error('boom')),
  });
  const { weir, sql, worker, reaches } = await createRunApp({ workflows: [flow] });
  const { id } = await weir.workflows.start(flow);
  await reaches(id, 'over_budget');
  await worker!.stop();
  const effects = JSON.stringify({ charges: [{ seq: 1, item: 0, cost: 1 }], unpark: [] });
  let charging: Promise<unknown> | undefined;
  await sql.begin(async (tx) => {
    await tx`select weir.lock_admission()`;
    charging = Promise.resolve(sql`select weir.apply_effects(${id}, ${effects}::text::json)`);
    await expect
      .poll(
        () =>
          sql`select from pg_stat_activity where datname = current_database() and wait_event = 'advisory'`,
      )
      .toHaveLength(1);
    await tx`select weir.cancel_jobs(array(select job_id from weir.branches))`;
  });
  await charging;
});

test('the job that begins a run started by name is free', async () => {
  const flow = defineWorkflow('flow').sleep('nap', 1);
  const { weir, reaches } = await createRunApp({ workflows: [flow], queues: { default: { costBudget: 0 } } });
  await reaches((await weir.workflows.start('flow')).id, 'completed');
});

test('odd names and values pass through a run unchanged', async () => {
  const odd = JSON.parse('{"__proto__": {"a": 1}, "🌊/\\"\'\\\\": ["\\u2028"], "length": 2}');
  const name = `🌊/%'"\\${'é'.repeat(80)}`;
  const flow = defineWorkflow(name)
    .step(name, { run: () => odd as object })
    .forEach('constructor', { items: () => [new Date(0)], into: 'toString', run: (day) => day })
    .waitForSignal('"🌊"', { into: 'said' });
  const { weir, reaches } = await createRunApp({ workflows: [flow] });
  const { id } = await weir.workflows.start(flow);
  await weir.workflows.signal(id, '"🌊"', odd);
  expect(JSON.stringify((await reaches(id, 'completed')).state)).toBe(
    JSON.stringify({ ...odd, toString: [new Date(0)], said: odd }),
  );
});

test('events that each rewrite large data are applied in several moves', async () => {
  const machine = defineMachine('m', {
    initial: 'a',
    states: {
      a: { on: { fill: { to: 'a', update: (_data, letter: string) => ({ text: letter.repeat(3e6) }) } } },
    },
  });
  const { weir, sql, work, quiet } = await createRunApp(
    { machines: [machine] },
    { idle: true, concurrency: 1 },
  );
  const { id } = await weir.machines.start(machine);
  for (const letter of 'abcd') await weir.machines.send(id, 'fill', letter);
  await work();
  await quiet();
  const moves = await sql`
    select count(*)::integer as events from weir.transitions where detail ->> 'event' = 'fill'
    group by entered_at order by entered_at`;
  expect(moves.map(({ events }) => events)).toEqual([3, 1]);
});
