import { expect, test } from 'vitest';
import { createGate, createRunApp } from '../../e2e/support/runs.ts';
import { defineJob, defineWorkflow, PermanentError } from '../index.ts';
import { pruneRuns } from './prune.ts';

/** A handler's wait that an abort does not cut short. */
const stubborn = (gate: ReturnType<typeof createGate>) => gate.pass(new AbortController().signal);

test('a compensation sees its own result, though the run ended before that was merged', async () => {
  const gate = createGate();
  const undone: unknown[] = [];
  const flow = defineWorkflow('trip').parallel('book', {
    hotel: { run: () => ({ room: 7 }), compensate: (state) => void undone.push(state) },
    flight: {
      async run(_state, { signal }) {
        await gate.pass(signal);
        throw new PermanentError('sold out');
      },
    },
  });
  const { weir, reaches } = await createRunApp({ workflows: [flow] });
  const { id } = await weir.workflows.start(flow, { guest: 'ada' });
  await expect
    .poll(async () => (await weir.jobs.list({ name: 'trip/book/hotel', state: 'completed' })).items)
    .toHaveLength(1);
  gate.open();
  await reaches(id, 'failed');
  expect(undone).toEqual([{ guest: 'ada', room: 7 }]);
});

test('a retry that comes while a cancelled job is still stopping reruns that job', async () => {
  const gate = createGate();
  let runs = 0;
  const flow = defineWorkflow('flow').step('slow', { run: () => (++runs === 1 ? stubborn(gate) : null) });
  const { weir, sql, reaches } = await createRunApp({ workflows: [flow] });
  const { id } = await weir.workflows.start(flow);
  await expect.poll(() => runs).toBe(1);
  await weir.workflows.cancel(id);
  await weir.workflows.retry(id);
  await expect.poll(() => sql`select from weir.run_events`).toHaveLength(0);
  gate.open();
  expect((await reaches(id, 'completed')).budget.costUnits.used).toBe(2);
});

test('what a step enqueues or starts while its run is paused waits too', async () => {
  const gate = createGate();
  const ran: string[] = [];
  const job = defineJob('refund:compensate', { run: () => void ran.push('job') });
  const child = defineWorkflow('child').step('work', { run: () => void ran.push('child') });
  const flow = defineWorkflow('flow').step('spawn', {
    async run(_state, { signal, weir }) {
      ran.push('spawn');
      await gate.pass(signal);
      await weir.enqueue(job, undefined);
      await weir.workflows.start(child);
    },
  });
  const { weir, quiet } = await createRunApp({ jobs: [job], workflows: [flow, child] });
  const { id } = await weir.workflows.start(flow);
  await expect.poll(() => ran).toEqual(['spawn']);
  await weir.workflows.pause(id);
  gate.open();
  await quiet();
  expect(ran).toEqual(['spawn']);
  expect((await weir.workflows.list({ parentId: id })).items).toMatchObject([{ status: 'paused' }]);
  await weir.workflows.resume(id);
  await expect.poll(() => ran.toSorted()).toEqual(['child', 'job', 'spawn']);
});

test('a job whose enqueue commits after its run was cancelled does not run', async () => {
  const gate = createGate();
  const ran: string[] = [];
  const job = defineJob('mail', { run: () => void ran.push('mail') });
  const flow = defineWorkflow('flow').step('spawn', {
    async run(_state, ctx) {
      await sql.begin(async (tx) => {
        await ctx.weir.enqueue(job, undefined, { tx });
        ran.push('enqueued');
        await stubborn(gate);
      });
    },
  });
  const { weir, sql, quiet } = await createRunApp({ jobs: [job], workflows: [flow] });
  const { id } = await weir.workflows.start(flow);
  await expect.poll(() => ran).toEqual(['enqueued']);
  await weir.workflows.cancel(id);
  gate.open();
  await quiet();
  expect((await weir.jobs.list({ name: 'mail' })).items).toMatchObject([{ state: 'cancelled' }]);
  expect(ran).toEqual(['enqueued']);
});

test('a child cannot be retried while its parent is being undone, but its own compensations always can', async () => {
  const gate = createGate();
  const log: string[] = [];
  const child = defineWorkflow('child')
    .step('book', {
      run: () => void log.push('book'),
      compensate() {
        if (log.push('undo') === 2) throw new PermanentError('down');
      },
    })
    .waitForSignal('never');
  const parent = defineWorkflow('parent')
    .step('own', { run() {}, compensate: (_state, { signal }) => gate.pass(signal) })
    .startWorkflows('kids', { workflow: child, inputs: () => [{}] });
  const { weir, reaches, quiet } = await createRunApp({ workflows: [parent, child] });
  const startBoth = async () => {
    const { id } = await weir.workflows.start(parent);
    await quiet();
    return [id, (await weir.workflows.list({ parentId: id })).items[0]!.id] as const;
  };

  gate.open();
  const [cancelled, stuck] = await startBoth();
  await weir.workflows.cancel(cancelled);
  await reaches(cancelled, 'cancelled');
  await weir.workflows.retry(stuck);
  await reaches(stuck, 'cancelled');
  expect(log).toEqual(['book', 'undo', 'undo']);

  Object.assign(gate, createGate());
  const [failing, kid] = await startBoth();
  await weir.workflows.cancel(kid);
  await expect.poll(async () => (await weir.workflows.get(failing))!.ending).toBe('failed');
  await expect(weir.workflows.retry(kid)).rejects.toThrow('being undone');
});

test('a finished run is not pruned while a job that it pays for has yet to run', async () => {
  const job = defineJob('later', { run() {} });
  const flow = defineWorkflow('flow').step('spawn', {
    run: (_state, { weir }) => weir.enqueue(job, undefined, { delay: '1d' }),
  });
  const { weir, sql, reaches } = await createRunApp({
    jobs: [job],
    workflows: [flow],
    retention: { completed: 0 },
  });
  const { id } = await weir.workflows.start(flow);
  await reaches(id, 'completed');
  await pruneRuns(sql);
  expect(await weir.workflows.get(id)).not.toBeNull();
  await weir.workflows.cancel(id);
  await pruneRuns(sql);
  expect(await weir.workflows.get(id)).toBeNull();
});

test('a step that reruns after a cancel makes anew what was cancelled with it, and nothing else', async () => {
  const gate = createGate();
  const ran: string[] = [];
  const job = defineJob('mail', { run: (to: string) => void ran.push(to) });
  const child = defineWorkflow('child').waitForSignal('never');
  const flow = defineWorkflow('flow').step('spawn', {
    async run(_state, { weir, signal }) {
      await weir.enqueue(job, 'now');
      await weir.enqueue(job, 'later', { delay: '1d' });
      await weir.workflows.start(child);
      ran.push('spawn');
      await gate.pass(signal);
    },
  });
  const { weir, reaches, quiet } = await createRunApp({ jobs: [job], workflows: [flow, child] });
  const { id } = await weir.workflows.start(flow);
  await expect.poll(() => ran).toContain('spawn');
  await expect
    .poll(async () => (await weir.jobs.list({ name: 'mail', state: 'completed' })).items)
    .toHaveLength(1);
  await weir.workflows.cancel(id);
  await quiet();
  gate.open();
  await weir.workflows.retry(id);
  const { budget } = await reaches(id, 'completed');
  await quiet();
  const states = (await weir.jobs.list({ name: 'mail' })).items.map(({ state }) => state);
  expect(states.sort()).toEqual(['cancelled', 'completed', 'scheduled']);
  expect((await weir.workflows.list({ parentId: id })).items).toMatchObject([
    { status: 'waiting' },
    { status: 'cancelled' },
  ]);
  expect(budget).toMatchObject({ costUnits: { used: 5 }, startedWorkflows: { used: 2 } });
});
