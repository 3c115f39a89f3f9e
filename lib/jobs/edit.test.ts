import { expect, test } from 'vitest';
import { z } from 'zod';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { operations } from '../operations/index.ts';
import { defineWorkflow } from '../workflows/define.ts';
import { defineJob } from './define.ts';

const bill = defineJob('bill', {
  input: z.object({ tenant: z.string(), token: z.string().optional() }),
  concurrencyGroup: ({ tenant }) => `tenant:${tenant}`,
  maxAttempts: 1,
  run({ tenant }) {
    if (tenant === 'acem') throw new Error('No such tenant');
    return tenant;
  },
});

test('an edited input is checked again and gets its own group, and the job keeps what its call set', async () => {
  const { weir, work, counted, as, call } = await setUpOperations();
  const { id } = await weir.enqueue(
    bill,
    { tenant: 'acem', token: 's3cret' },
    { queue: 'urgent', priority: 7 },
  );
  await expect(weir.jobs.edit(id, {})).rejects.toThrow('is waiting, so its input cannot be edited');
  await work({ jobs: [bill] });
  await counted({ failed: 1 });

  const { input } = await as('operator')(operations.jobs.get, { id });
  await expect(as('operator')(operations.jobs.edit, { id, input })).rejects.toThrow('in place of a secret');
  await weir.jobs.edit(id, { tenant: 5 });
  await expect.poll(async () => (await weir.jobs.get(id)).lastError).toMatch('input.tenant');

  await weir.jobs.edit(id, { tenant: 'acme' });
  await counted({ completed: 1, failed: 0 });
  const job = await weir.jobs.get(id);
  expect(job).toMatchObject({
    result: 'acme',
    group: 'tenant:acme',
    queue: 'urgent',
    priority: 7,
    cause: null,
  });
  expect(job.attempts.map(({ outcome }) => outcome)).toEqual(['failed', 'failed', 'completed']);
  expect(JSON.stringify(await call(operations.audit.list))).not.toContain('acme');

  const later = await weir.enqueue(bill, { tenant: 'acem' }, { delay: '1h' });
  await weir.jobs.edit(later.id, { tenant: 'globex' });
  await counted({ completed: 2, scheduled: 0 });
});

test("a workflow step's job names its run, and its input cannot be edited", async () => {
  const { weir, work, counted } = await setUpOperations();
  const flow = defineWorkflow('flow', { maxAttempts: 1 }).step('only', {
    run: () => Promise.reject(new Error('No')),
  });
  await work({ jobs: [], workflows: [flow] });
  const run = await weir.workflows.start(flow, {});
  await counted({ failed: 1 });
  const [{ id }] = (await weir.jobs.list({ state: 'failed' })).items;
  expect(await weir.jobs.get(id)).toMatchObject({
    editable: false,
    run: { id: run.id, kind: 'workflow', name: 'flow' },
  });
  await expect(weir.jobs.edit(id, {})).rejects.toThrow(`takes its input from run ${run.id}`);
});
