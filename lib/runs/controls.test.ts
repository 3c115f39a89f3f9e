import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { createGate, createRunApp } from '../../e2e/support/runs.ts';
import { createTestWeir } from '../../worker/testing/index.ts';
import { defineConfig, defineWorkflow, PermanentError } from '../index.ts';
import { pruneRuns } from './prune.ts';

test("pausing holds back a run's and its children's waiting jobs, and keeps the result of the one running", async () => {
  const gate = createGate();
  const ran: number[] = [];
  const child = defineWorkflow('child').forEach('each', {
    items: () => [1, 2, 3],
    into: 'done',
    concurrencyLimit: 1,
    async run(n, _state, { signal }) {
      ran.push(n);
      await gate.pass(signal);
      return n;
    },
  });
  const parent = defineWorkflow('parent').startWorkflows('kids', {
    workflow: child,
    inputs: () => [{}],
    into: 'kids',
  });
  const { weir, reaches, quiet } = await createRunApp({ workflows: [parent, child] });
  const { id } = await weir.workflows.start(parent);
  await expect.poll(() => ran).toEqual([1]);

  expect((await weir.workflows.pause(id)).status).toBe('paused');
  await expect(weir.workflows.pause(id)).rejects.toMatchObject({ code: 'conflict' });
  gate.open();
  await quiet();
  expect(ran).toEqual([1]);
  await weir.workflows.resume(id);
  expect((await reaches(id, 'completed')).state).toEqual({ kids: [{ done: [1, 2, 3] }] });
  expect(ran).toEqual([1, 2, 3]);
});

test('the deadline does not run while a run is paused or held, and then fails it', async () => {
  const slow = defineWorkflow('slow', { deadline: '2d', maxTransitions: 1 })
    .sleep('nap', '1d')
    .waitForSignal('never');
  const weir = await createTestWeir(defineConfig({ workflows: [slow] }), {
    databaseUrl: process.env.WEIR_TEST_SERVER_URL,
  });
  onTestFinished(() => weir.close());
  const { id } = await weir.workflows.start(slow);
  const statusAfter = async (through: string) => {
    await weir.drain({ through });
    return (await weir.workflows.get(id))!.status;
  };

  expect(await statusAfter('5d')).toBe('over_budget');
  await weir.workflows.resume(id, { maxTransitions: 2 });
  expect(await statusAfter('12h')).toBe('waiting');
  await weir.workflows.pause(id);
  expect(await statusAfter('3d')).toBe('paused');
  await weir.workflows.resume(id);
  expect(await statusAfter('11h')).toBe('waiting');
  expect(await statusAfter('2h')).toBe('failed');
  expect((await weir.workflows.get(id))!.error).toMatchObject({ name: 'DeadlineError', step: 'never' });
  await weir.workflows.retry(id);
  expect(await statusAfter('1d')).toBe('waiting');
});

function saga() {
  const log: string[] = [];
  const broken = new Set(['ship']);
  const act = (name: string) => {
    if (broken.has(name)) throw new PermanentError(`${name} is broken`);
    log.push(name);
  };
  const flow = defineWorkflow('saga', { maxCostUnits: 100 })
    .step('quote', { run: () => act('quote') })
    .step('reserve', {
      run: () => ({ ref: act('reserve') ?? 'r1' }),
      compensate: ({ ref }) => act(`release ${ref}`),
    })
    .step('relabel', { run: () => ({ ref: 'r2' }) })
    .forEach('charge', {
      items: () => ['card'],
      run: (method) => act('charge') ?? `${method}-receipt`,
      compensate: (_method, { ref }, { result }) => act(`refund ${result} ${ref}`),
    })
    .waitForSignal('packed')
    .step('ship', {
      run: () => act('ship'),
      compensate: () => act('unship'),
      failed: (_state, error) => act(`told: ${error.message}`),
    });
  return { log, broken, flow };
}

test('a failure undoes completed steps, newest first and free, and a retry starts at the first one undone', async () => {
  const { log, broken, flow } = saga();
  const { weir, reaches, history, quiet } = await createRunApp({ workflows: [flow] });
  const { id } = await weir.workflows.start(flow);
  await weir.workflows.signal(id, 'packed');
  const failed = await reaches(id, 'failed');
  await quiet();
  expect(failed).toMatchObject({
    step: 'ship',
    error: { message: '"ship" failed: ship is broken' },
    budget: { costUnits: { used: 5 } },
  });
  expect(log).toContain('told: ship is broken');
  expect(log.splice(0).filter((line) => !line.startsWith('told'))).toEqual([
    'quote',
    'reserve',
    'charge',
    'refund card-receipt r2',
    'release r1',
  ]);

  broken.clear();
  expect((await weir.workflows.retry(id)).status).not.toBe('failed');
  await weir.workflows.signal(id, 'packed');
  await reaches(id, 'completed');
  expect(log).toEqual(['reserve', 'charge', 'ship']);
  expect((await history(id)).slice(5, 10)).toEqual([
    'ship failed',
    'compensate charge completed',
    'compensate reserve completed',
    'rewind reserve completed',
    'reserve completed',
  ]);
});

test('a compensation that fails does not stop the others, and a retry runs only that one', async () => {
  const { log, broken, flow } = saga();
  broken.add('refund card-receipt r2');
  const { weir, reaches } = await createRunApp({ workflows: [flow] });
  const { id } = await weir.workflows.start(flow);
  await reaches(id, 'waiting');
  await weir.workflows.cancel(id);
  expect((await reaches(id, 'failed')).error).toMatchObject({ name: 'CompensationFailed' });
  expect(log.splice(0)).toEqual(['quote', 'reserve', 'charge', 'release r1']);

  broken.clear();
  await weir.workflows.retry(id);
  expect((await reaches(id, 'cancelled')).error).toBeNull();
  expect(log).toEqual(['refund card-receipt r2']);
});

test('cancelling needs no worker, and reaches every descendant and job', async () => {
  const leaf = defineWorkflow('leaf').step('far', { queue: 'unserved', concurrencyGroup: 'shut', run() {} });
  const middle = defineWorkflow('middle').startWorkflows('kids', {
    workflow: leaf,
    inputs: () => [{}, {}],
    wait: 'none',
  });
  const root = defineWorkflow('root')
    .startWorkflows('kids', { workflow: middle, inputs: () => [{}] })
    .sleep('nap', '1d');
  const { weir, worker, work, quiet } = await createRunApp({
    workflows: [root, middle, leaf],
    groups: { shut: { costBudget: 0 } },
  });
  const { id } = await weir.workflows.start(root);
  await expect
    .poll(async () => (await weir.jobs.list({ name: 'leaf/far', state: 'waiting' })).items)
    .toHaveLength(2);
  await expect.poll(async () => (await weir.workflows.get(id))!.step).toBe('nap');
  await worker!.stop();

  expect((await weir.workflows.cancel(id)).status).toBe('cancelled');
  const statuses = (await weir.workflows.list()).items.map(({ name, status }) => `${name} ${status}`);
  expect(statuses).toEqual(['leaf cancelled', 'leaf cancelled', 'middle completed', 'root cancelled']);
  expect((await weir.jobs.list({ state: 'scheduled' })).items).toEqual([]);
  await expect(weir.workflows.cancel(id)).rejects.toMatchObject({ code: 'conflict' });
  await work();
  await quiet();
});

test("a failed child fails its parent, and retrying either, or the child's job, reruns only the failed step", async () => {
  const ran: string[] = [];
  let failures = 3;
  const child = defineWorkflow('child', { input: z.object({ bad: z.boolean() }) })
    .step('first', { run: () => void ran.push('first') })
    .waitForSignal('go')
    .step('second', {
      maxAttempts: 1,
      run({ bad }) {
        if (bad && failures-- > 0) throw new Error('boom');
      },
    });
  const parent = defineWorkflow('parent').startWorkflows('kids', {
    workflow: child,
    inputs: () => [{ bad: true }, { bad: false }],
  });
  const { weir, reaches, quiet } = await createRunApp({ workflows: [parent, child] });
  const { id } = await weir.workflows.start(parent);
  await expect
    .poll(async () => (await weir.workflows.list({ parentId: id, status: 'waiting' })).items)
    .toHaveLength(2);
  const [good, bad] = (await weir.workflows.list({ parentId: id })).items.map((run) => run.id) as [
    string,
    string,
  ];
  await weir.workflows.signal(bad, 'go');
  expect((await reaches(id, 'failed')).error).toMatchObject({
    childId: bad,
    message: `Run ${bad} of "kids" failed: "second" failed: boom`,
  });
  await reaches(good, 'cancelled');

  for (const retried of [id, bad]) {
    await weir.workflows.retry(retried);
    await reaches(id, 'failed');
    await quiet();
  }
  expect(await weir.jobs.retry({ name: 'child/second' })).toEqual({ count: 1 });
  await reaches(good, 'waiting');
  await weir.workflows.signal(good, 'go');
  await reaches(id, 'completed');
  expect(ran).toEqual(['first', 'first']);
  expect((await weir.workflows.list()).items).toHaveLength(3);
});

test('finished trees are pruned whole, and not while a descendant goes on', async () => {
  const child = defineWorkflow('child').waitForSignal('go');
  const parent = defineWorkflow('parent')
    .step('own', { run() {} })
    .startWorkflows('kids', { workflow: child, inputs: () => [{}], wait: 'none' });
  const { weir, sql, reaches, quiet } = await createRunApp({
    workflows: [parent, child],
    retention: { completed: 0 },
  });
  const { id } = await weir.workflows.start(parent);
  await reaches(id, 'completed');
  await pruneRuns(sql);
  const [kid] = (await weir.workflows.list({ parentId: id })).items;
  expect(await weir.workflows.get(id)).not.toBeNull();

  await weir.workflows.signal(kid!.id, 'go');
  await quiet();
  await pruneRuns(sql);
  expect([
    ...(await sql`select id from weir.runs union all select run_id from weir.transitions union all select run_id from weir.branches`),
  ]).toEqual([]);
});
