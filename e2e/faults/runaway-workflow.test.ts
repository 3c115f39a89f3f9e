// Workflows that start themselves, or each other, for ever.
import { expect, test } from 'vitest';
import { z } from 'zod';
import { defineWorkflow } from '../../lib/index.ts';
import { createRunApp } from '../support/runs.ts';

const input = z.object({ path: z.string() });
const twice = defineWorkflow('twice', { input }).startWorkflows('copies', {
  workflow: 'twice',
  inputs: ({ path }) => [{ path: `${path}0` }, { path: `${path}1` }],
});
const starting = (name: string, other: string, options = {}) =>
  defineWorkflow(name, { input, ...options }).step('start', {
    maxAttempts: 2,
    backoff: 0,
    async run({ path }, { weir, attempt }) {
      await weir.workflows.start(other, { path: `${path}.` });
      if (attempt === 1 && path.length % 10 === 0) throw new Error('again');
    },
  });

test('the default limit stops a workflow that starts two copies of itself, and says so', async () => {
  const { weir, sql, work, reaches, quiet } = await createRunApp({ workflows: [twice] });
  await work();
  const { id } = await weir.workflows.start(twice, { path: '' });
  await reaches(id, 'over_budget');
  await quiet();
  const root = (await weir.workflows.get(id))!;
  expect(root.hold).toMatchObject({ limit: 'maxStartedWorkflows', ownerId: id, max: 1000 });
  expect(root.budget.startedWorkflows).toEqual({ used: 1000, limit: 1000 });
  const [counted] =
    await sql`select count(*)::int as runs, count(distinct state::text)::int as paths from weir.runs`;
  expect(counted).toEqual({ runs: 1001, paths: 1001 });

  await weir.workflows.cancel(id);
  expect([...(await sql`select distinct status from weir.runs`)]).toEqual([{ status: 'cancelled' }]);
});

test('A starts B starts A from their handlers, retried on the way, until the limit and with no duplicate', async () => {
  const workflows = [starting('a', 'b', { maxStartedWorkflows: 60 }), starting('b', 'a')];
  const { weir, sql, quiet } = await createRunApp({ workflows });
  const { id } = await weir.workflows.start('a', { path: '' });
  await expect
    .poll(async () => (await weir.workflows.list({ status: 'over_budget' })).items)
    .toMatchObject([{ hold: { limit: 'maxStartedWorkflows', ownerId: id, cause: 'handler' } }]);
  await quiet();
  const [counted] =
    await sql`select count(*)::int as runs, count(distinct state::text)::int as paths from weir.runs`;
  expect(counted).toEqual({ runs: 61, paths: 61 });
});
