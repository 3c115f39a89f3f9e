import { expect, test } from 'vitest';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { defineWorkflow } from '../workflows/define.ts';
import { defineJob } from './define.ts';

async function setUp() {
  const rig = await setUpOperations();
  const job = defineJob('call', { run: rig.hold });
  const add = async (options = {}) => (await rig.weir.enqueue(job, null, options)).id;
  const explains = (id: string, reason: string, words: string, blocker?: object | null) =>
    expect
      .poll(() => rig.weir.jobs.explain(id))
      .toMatchObject({
        reason,
        message: expect.stringContaining(words),
        ...(blocker !== undefined && { blocker }),
      });
  return { ...rig, job, add, explains };
}

test('scheduled, until it is due', async () => {
  const { add, explains } = await setUp();
  await explains(await add({ delay: '2h' }), 'scheduled', 'in 2 hours', null);
  await explains(await add({ delay: 200 }), 'no_worker', 'No worker is running');
});

test('a job between attempts says which is next, and a settled one is not waiting', async () => {
  const { weir, work, explains } = await setUp();
  const flaky = defineJob('flaky', { backoff: ['10m'], run: () => Promise.reject(new Error('503')) });
  await work({ jobs: [flaky] });
  const { id } = await weir.enqueue(flaky, null);
  await explains(id, 'scheduled', 'Attempt 2 of 3 is scheduled to start in 10 minutes');
  await weir.jobs.cancel(id);
  await explains(id, 'not_waiting', 'cancelled');
});

test('paused, by its queue and then by a pattern of groups', async () => {
  const { weir, work, job, add, explains } = await setUp();
  await work({ jobs: [job] });
  await weir.queues.pause('default', { until: '3h', note: 'deploy' });
  await weir.groups.pause('tenant:*');
  const id = await add({ concurrencyGroup: 'tenant:a' });
  await explains(id, 'queue_paused', 'paused for another 3 hours (deploy)', {
    scope: 'queue',
    name: 'default',
  });
  await weir.queues.resume('default');
  await explains(id, 'group_paused', 'by the pattern "tenant:*"', { scope: 'group', name: 'tenant:a' });
  await weir.groups.resume('tenant:*');
  await explains(id, 'not_waiting', 'running');
});

test('a full budget or limit, until the fix that it names is made', async () => {
  const { weir, work, job, add, explains, counted } = await setUp();
  await work({
    jobs: [job],
    queues: { default: { costBudget: 8, concurrencyLimit: 1 } },
    groups: { ai: { costBudget: 7 } },
  });
  await add({ concurrencyGroup: 'ai', costUnits: 5 });
  await counted({ running: 1 });
  const id = await add({ concurrencyGroup: 'ai', costUnits: 4 });
  await explains(id, 'group_budget', 'using 5 of its 7 cost units, and this job needs 4', {
    scope: 'group',
    name: 'ai',
  });
  await weir.groups.update('ai', { costBudget: 9 });
  await explains(id, 'queue_budget', 'using 5 of its 8 cost units', { scope: 'queue', name: 'default' });
  await weir.queues.update('default', { costBudget: 9 });
  await explains(id, 'concurrency_limit', '1 job running, and its concurrency limit is 1', {
    scope: 'queue',
    name: 'default',
  });
  await weir.queues.update('default', { concurrencyLimit: 2 });
  await explains(id, 'not_waiting', 'running');
});

test("a job's own limit holds it, by handler or in a group, until an operator overrides the group's", async () => {
  const { weir, work, job, add, explains, counted } = await setUp();
  await work({ jobs: [job], groups: { ai: { concurrencyLimit: 5 } } });
  const grouped = { concurrencyGroup: 'ai', concurrencyLimit: 1 };
  await add(grouped);
  await counted({ running: 1 });
  await explains(
    await add({ concurrencyLimit: 1 }),
    'concurrency_limit',
    'Handler "call" has 1 job running',
    null,
  );
  const id = await add(grouped);
  await explains(id, 'concurrency_limit', "this job's own concurrency limit is 1", {
    scope: 'group',
    name: 'ai',
  });
  await weir.groups.update('ai', { concurrencyLimit: 2 });
  await explains(id, 'not_waiting', 'running');
  await explains(await add(grouped), 'concurrency_limit', 'its concurrency limit is 2');
});

test('too costly for a whole budget', async () => {
  const { weir, work, job, add, explains } = await setUp();
  await work({ jobs: [job], queues: { default: { costBudget: 50 } } });
  const id = await add({ costUnits: 90 });
  await explains(id, 'exceeds_budget', 'Raise the budget to at least 90', {
    scope: 'queue',
    name: 'default',
  });
  await weir.queues.update('default', { costBudget: 90 });
  await explains(id, 'not_waiting', 'running');
});

test('a light job that fits is reserved against, and the heavy one is not', async () => {
  const { sql, work, job, add, explains, counted, release } = await setUp();
  await work({ jobs: [job], groups: { ai: { costBudget: 10 } } });
  await add({ concurrencyGroup: 'ai', costUnits: 3 });
  await counted({ running: 1 });
  const heavy = await add({ concurrencyGroup: 'ai', costUnits: 9 });
  await expect
    .poll(() => sql`select from weir.held_reservations(now(), array(select gate from weir.reservations))`)
    .toHaveLength(1);
  const light = await add({ concurrencyGroup: 'ai' });
  await explains(await add({ concurrencyGroup: 'ai', priority: 1 }), 'not_waiting', 'running');
  await explains(light, 'reserved', 'keeping 9 of its 10 cost units', { scope: 'group', name: 'ai' });
  await explains(heavy, 'group_budget', 'this job needs 9');
  release();
  await counted({ completed: 4 });
});

test('no worker for its queue, and no handler for its name', async () => {
  const { weir, work, job, add, explains } = await setUp();
  await work({ jobs: [job] }, { queues: ['default'] });
  await explains(await add({ queue: 'other' }), 'no_worker', 'serves queue "other"');
  await explains((await weir.enqueue('unknown', null)).id, 'no_handler', '"unknown"');
  await explains((await weir.enqueue(defineJob('newer', { run() {} }), null)).id, 'no_handler', '"newer"');
});

test('every slot busy, and next in line once a worker has room', async () => {
  const { sql, work, job, add, explains, counted } = await setUp();
  await work({ jobs: [job] }, { concurrency: 2 });
  await Promise.all([add(), add()]);
  await counted({ running: 2 });
  const id = await add();
  await explains(id, 'pool_full', 'All 2 slots');
  // On record the worker has room, but it never asks for the job: the moment before a claim, held still.
  await sql`update weir.workers set concurrency = 3`;
  await explains(id, 'next_in_line', 'No limit holds it back');
});

test('a job that its run keeps back names the run, paused or over budget', async () => {
  const { sql, weir, work, explains } = await setUp();
  const fail = () => Promise.reject(new Error('503'));
  const paused = defineWorkflow('paused', {}).step('call', { queue: 'shut', run() {} });
  const poor = defineWorkflow('poor', { maxCostUnits: 1 }).step('call', { backoff: 0, run: fail });
  await weir.queues.pause('shut');
  await work({ workflows: [paused, poor] });
  const jobOf = async (name: string) => {
    const find = async () => (await sql`select id from weir.jobs where name = ${`${name}/call`}`)[0]?.id;
    await expect.poll(find).toBeDefined();
    return find();
  };

  const { id } = await weir.workflows.start(paused);
  const step = await jobOf('paused');
  await weir.workflows.pause(id);
  await explains(step, 'run_paused', `"paused" #${id}, is paused`);
  expect((await weir.jobs.explain(step)).run).toEqual({ id, kind: 'workflow' });
  await weir.workflows.start(poor);
  await explains(await jobOf('poor'), 'run_over_budget', 'Raise that limit');
});
