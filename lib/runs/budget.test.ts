import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { createGate, createRunApp } from '../../e2e/support/runs.ts';
import { defineJob, defineWorkflow, Snooze } from '../index.ts';

function measured(options = {}) {
  const ran: string[] = [];
  const note = (name: string) => void ran.push(name);
  const child = defineWorkflow('child').step('work', { costUnits: 2, run: () => note('child') });
  const flow = defineWorkflow('flow', options)
    .step('plan', { costUnits: 2, run: () => note('plan') })
    .forEach('fetch', { items: () => [1, 2, 3], costUnits: 5, run: () => note('fetch') })
    .step('grow', { run: () => ({ text: note('grow') ?? 'é'.repeat(10) }) })
    .startWorkflows('kids', { workflow: child, inputs: () => [{}, {}] })
    .step('write', { costUnits: 0, run: () => note('write') });
  return { ran, flow, workflows: [flow, child] };
}
const everything = 'plan fetch fetch fetch grow child child write';

describe.for([
  {
    limit: 'maxTransitions',
    measure: 'transitions',
    full: 5,
    step: 'write',
    before: 'plan fetch fetch fetch grow child child',
  },
  { limit: 'maxForEachItems', measure: 'forEachItems', full: 3, step: 'fetch', before: 'plan' },
  {
    limit: 'maxStateBytes',
    measure: 'stateBytes',
    full: 31,
    step: 'grow',
    before: 'plan fetch fetch fetch grow',
  },
  { limit: 'maxCostUnits', measure: 'costUnits', full: 22, short: 16, step: 'fetch', before: 'plan' },
  {
    limit: 'maxStartedWorkflows',
    measure: 'startedWorkflows',
    full: 2,
    step: 'kids',
    before: 'plan fetch fetch fetch grow',
  },
] as const)('$limit', ({ limit, measure, full, step, before, ...rest }) => {
  const short = 'short' in rest ? rest.short : full - 1;

  test('may be reached', async () => {
    const { flow, workflows } = measured({ [limit]: full });
    const { weir, reaches } = await createRunApp({ workflows });
    const run = await reaches((await weir.workflows.start(flow)).id, 'completed');
    expect(run.budget[measure]).toEqual({ used: full, limit: full });
  });

  test('holds the run before the work, and raising it repeats nothing', async () => {
    const { ran, workflows } = measured({ [limit]: short });
    const { weir, reaches, quiet } = await createRunApp({ workflows });
    const { id } = await weir.workflows.start('flow');
    const held = await reaches(id, 'over_budget');
    await quiet();
    expect(held.hold).toMatchObject({ limit, ownerId: id, runId: id, step, max: short });
    expect(held.hold!.used + held.hold!.needed).toBe(short + 1);
    expect(held.budget[measure].used).toBeLessThanOrEqual(short);
    expect(ran.join(' ')).toBe(before);
    await expect(weir.workflows.resume(id)).rejects.toThrow(`with ${limit} of ${short + 1} or more`);

    expect((await weir.workflows.resume(id, { [limit]: full })).hold).toBeNull();
    expect((await reaches(id, 'completed')).state).toEqual({ text: 'é'.repeat(10) });
    expect(ran.join(' ')).toBe(everything);
  });
});

test("onOverBudget: 'fail' fails the run, which goes on after a raise and a retry", async () => {
  const { ran, flow, workflows } = measured({ maxCostUnits: 10, onOverBudget: 'fail' });
  const { weir, reaches } = await createRunApp({ workflows });
  const { id } = await weir.workflows.start(flow);
  expect((await reaches(id, 'failed')).error).toMatchObject({
    name: 'OverBudget',
    message: expect.stringContaining('"fetch" needs 15 cost units, and 8 of 10 are left (maxCostUnits)'),
  });
  await expect(weir.workflows.resume(id, { maxCostUnits: 1 })).rejects.toThrow('cannot be below the 2');
  await weir.workflows.resume(id, { maxCostUnits: 22 });
  await weir.workflows.retry(id);
  await reaches(id, 'completed');
  expect(ran.join(' ')).toBe(everything);
});

test("a child that would pass its parent's limit holds both, and names the owner", async () => {
  const { ran, flow, workflows } = measured();
  const { weir, reaches, quiet } = await createRunApp({ workflows });
  const { id } = await weir.workflows.start(flow, {}, { maxCostUnits: 21 });
  const { hold } = await reaches(id, 'over_budget');
  await quiet();
  expect(hold).toMatchObject({ limit: 'maxCostUnits', ownerId: id, step: 'work', used: 20, needed: 2 });
  expect(ran.filter((name) => name === 'child')).toHaveLength(1);
  expect((await weir.workflows.get(hold!.runId))!.status).toBe('over_budget');
  await expect(weir.workflows.resume(hold!.runId, { maxCostUnits: 30 })).rejects.toThrow(
    `Raise maxCostUnits on that run`,
  );

  await weir.workflows.resume(id, { maxCostUnits: 22 });
  await reaches(id, 'completed');
  expect(ran.join(' ')).toBe(everything);
});

test('a retry is charged when it is scheduled and waits if it cannot be; a snooze is free', async () => {
  let calls = 0;
  const flaky = defineWorkflow('flaky', { maxCostUnits: 11 }).step('call', {
    costUnits: 4,
    maxAttempts: 5,
    backoff: ['1h', 0],
    run() {
      if (++calls === 2) throw new Snooze(1);
      if (calls <= 3) throw new Error('429');
    },
  });
  const { weir, reaches, quiet } = await createRunApp({ workflows: [flaky] });
  const { id } = await weir.workflows.start(flaky);
  await expect.poll(async () => (await weir.workflows.get(id))!.budget.costUnits.used).toBe(8);
  await quiet();
  expect(calls).toBe(1);
  await weir.jobs.retry({ name: 'flaky/call', state: 'scheduled' });

  expect((await reaches(id, 'over_budget')).hold).toMatchObject({ cause: 'retry', used: 8, needed: 4 });
  expect(await weir.jobs.retry({ name: 'flaky/call', state: 'scheduled' })).toEqual({ count: 0 });
  expect(calls).toBe(3);
  await weir.workflows.resume(id, { maxCostUnits: 12 });
  expect((await reaches(id, 'completed')).budget.costUnits.used).toBe(12);
  expect((await weir.workflows.transitions(id)).items).toMatchObject([{ cost: 12 }]);
});

test('what a step enqueues and starts is charged first, and neither made nor charged again when it reruns', async () => {
  const ran: number[] = [];
  const call = defineJob('call', { input: z.number(), costUnits: 3, run: (n) => void ran.push(n) });
  const helper = defineWorkflow('helper').step('help', { run() {} });
  const agent = defineWorkflow('agent', { maxCostUnits: 9 }).step('think', {
    maxAttempts: 1,
    async run(_state, { weir }) {
      const { id } = await weir.workflows.start(helper);
      await expect.poll(async () => (await weir.workflows.get(id))!.status).toBe('completed');
      await weir.enqueue(call, 1);
      await weir.enqueue('call', 1);
      await weir.enqueueMany(call, [2, 3]);
    },
  });
  const { weir, reaches, quiet } = await createRunApp({ jobs: [call], workflows: [agent, helper] });
  const { id } = await weir.workflows.start(agent);
  expect((await reaches(id, 'over_budget')).hold).toMatchObject({
    cause: 'handler',
    items: 2,
    used: 8,
    needed: 6,
  });
  await quiet();
  expect(ran).toEqual([1, 1]);

  await weir.workflows.resume(id, { maxCostUnits: 14 });
  expect((await reaches(id, 'completed')).budget).toMatchObject({
    costUnits: { used: 14 },
    startedWorkflows: { used: 1 },
  });
  await quiet();
  expect(ran.sort()).toEqual([1, 1, 2, 3]);
  expect((await weir.workflows.list({ parentId: id })).items).toHaveLength(1);
});

test('a job that enqueues itself for ever is stopped by the run that began it, even after that has ended', async () => {
  let runs = 0;
  const again = defineJob('again', {
    run: async (_input, { weir }) => void (await weir.enqueue('again', ++runs)),
  });
  const flow = defineWorkflow('flow', { maxCostUnits: 5 }).step('begin', {
    run: async (_state, { weir }) => void (await weir.enqueue(again, 0, { delay: 100 })),
  });
  const { weir, quiet } = await createRunApp({ jobs: [again], workflows: [flow] });
  const { id } = await weir.workflows.start(flow);
  await expect
    .poll(() => weir.workflows.get(id))
    .toMatchObject({ status: 'completed', hold: { cause: 'handler' } });
  await quiet();
  expect(runs).toBe(4);
  await weir.workflows.cancel(id);
  expect((await weir.jobs.list({ name: 'again', state: 'scheduled' })).items).toEqual([]);
});

test('cancelling the child that met the limit lets its parent go on', async () => {
  const gate = createGate();
  const child = defineWorkflow('child', { input: z.object({ cost: z.number() }) }).step('work', {
    costUnits: ({ cost }) => cost,
    run: (_state, { signal }) => gate.pass(signal),
  });
  const parent = defineWorkflow('parent', { maxCostUnits: 10 }).startWorkflows('kids', {
    workflow: child,
    inputs: () => [{ cost: 1 }, { cost: 50 }],
    wait: 'any',
  });
  const { weir, reaches } = await createRunApp({ workflows: [parent, child] });
  const { id } = await weir.workflows.start(parent);
  await weir.workflows.cancel((await reaches(id, 'over_budget')).hold!.runId);
  gate.open();
  await reaches(id, 'completed');
});
