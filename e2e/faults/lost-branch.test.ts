// One branch of a workflow is failed, cancelled, deleted or pruned.
import { expect, test } from 'vitest';
import { defineWorkflow, PermanentError } from '../../lib/index.ts';
import { pruneJobs } from '../../lib/jobs/maintenance.ts';
import { createRunApp } from '../support/runs.ts';

/** A fan-out whose items 1 and 3 have completed, and whose item 2 waits in a paused group. */
async function fanOut(retention = {}) {
  const ran: number[] = [];
  const broken = { now: false };
  const flow = defineWorkflow('flow').forEach('each', {
    items: () => [1, 2, 3],
    into: 'results',
    concurrencyGroup: (n) => `item:${n}`,
    run(n) {
      if (broken.now) throw new PermanentError('broken');
      ran.push(n);
      return n * 10;
    },
  });
  const app = await createRunApp({ workflows: [flow], retention });
  const { weir } = app;
  await weir.groups.pause('item:2');
  const { id } = await weir.workflows.start(flow);
  await expect.poll(async () => (await weir.workflows.get(id))!.done).toBe(2);
  const [job] = (await weir.jobs.list({ group: 'item:2', state: 'waiting' })).items;

  async function completes() {
    expect((await app.reaches(id, 'completed')).state).toEqual({ results: [10, 20, 30] });
    expect(ran.sort()).toEqual([1, 2, 3]);
  }
  async function retry() {
    broken.now = false;
    await weir.groups.resume('item:2');
    await weir.workflows.retry(id);
    await completes();
  }
  return { ...app, id, jobId: job!.id, broken, completes, retry };
}

test('a branch that fails fails the run, and a retry reruns that job alone', async () => {
  const { weir, id, jobId, broken, reaches, retry } = await fanOut();
  broken.now = true;
  await weir.groups.resume('item:2');
  expect((await reaches(id, 'failed')).error).toMatchObject({
    message: 'Item 2 of "each" failed: broken',
    jobId,
  });
  await weir.groups.pause('item:2');
  await retry();
  expect((await weir.jobs.get(jobId))!.attempts).toMatchObject([
    { outcome: 'failed' },
    { outcome: 'completed' },
  ]);
});

test.for([
  ['cancel', 'Item 2 of "each" was cancelled.'],
  ['delete', 'Item 2 of "each" was cancelled: The job was deleted.'],
] as const)(
  'jobs.%s on a branch fails the run, and a retry reruns that one alone',
  async ([verb, message]) => {
    const { weir, id, jobId, reaches, retry } = await fanOut();
    await weir.jobs[verb](jobId);
    expect((await reaches(id, 'failed')).error?.message).toBe(message);
    await retry();
  },
);

test('pruning completed and failed branches loses no result, and a retry makes the missing job anew', async () => {
  const { weir, sql, id, jobId, broken, reaches, retry } = await fanOut({ completed: 0 });
  await pruneJobs(sql);
  expect((await weir.jobs.list({ name: 'flow/each', state: 'completed' })).items).toEqual([]);
  broken.now = true;
  await weir.groups.resume('item:2');
  await reaches(id, 'failed');
  await weir.jobs.delete(jobId);
  await weir.groups.pause('item:2');
  await retry();
  expect((await weir.workflows.transitions(id)).items).toMatchObject([{ cost: 4, outcome: 'completed' }]);
});

test.for(['cancel', 'delete'] as const)("jobs.%s on a run's timer does not strand it", async (verb) => {
  const flow = defineWorkflow('flow').sleep('nap', '1h');
  const { weir, reaches } = await createRunApp({ workflows: [flow] });
  const { id } = await weir.workflows.start(flow);
  await reaches(id, 'waiting');
  const timers = async () => (await weir.jobs.list({ state: 'scheduled' })).items.map((job) => job.id);
  const [first] = await timers();
  await weir.jobs[verb](first!);
  await expect.poll(timers).toHaveLength(1);
  expect(await timers()).not.toContain(first);
});
