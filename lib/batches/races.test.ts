import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { WeirError } from '../errors.ts';
import { defineJob } from '../jobs/define.ts';

test('whatever races with the workers, the counts end true and no completion job is doubled', async () => {
  const { sql, weir, work } = await setUpOperations();
  const member = defineJob('member', {
    maxAttempts: 1,
    run: (n: number) => new Promise((resolve, reject) => setTimeout(n % 7 === 0 ? reject : resolve, n % 5)),
  });
  await Promise.all([work({ jobs: [member] }), work({ jobs: [member] })]);
  const inputs = Array.from({ length: 40 }, (_, index) => index);
  const options = { onFailure: 'failure', onFinish: 'finish' };
  const batches = await Promise.all(
    Array.from({ length: 6 }, () => weir.enqueueBatch(member, inputs, options)),
  );
  const members = await sql`select job_id, batch_id from weir.batch_members`;

  const actions = [
    ...(['cancel', 'retry', 'retry', 'delete'] as const).map(
      (verb) => (n: number) => weir.jobs[verb](members[n]!.jobId),
    ),
    (n: number) => weir.batches.retry(members[n]!.batchId, { cancelled: n % 2 === 0 }),
    (n: number) => n % 4 === 0 && weir.batches.cancel(members[n]!.batchId),
  ];
  const step = fc.tuple(fc.constantFrom(...actions), fc.nat(members.length - 1));
  const operators = await fc.sample(fc.array(step, { minLength: 40, maxLength: 40 }), {
    seed: 5,
    numRuns: 4,
  });
  await Promise.all(
    operators.map(async (steps) => {
      for (const [act, n] of steps) {
        await Promise.resolve(act(n)).catch((error) => expect(error).toBeInstanceOf(WeirError));
      }
    }),
  );

  await expect.poll(async () => (await weir.batches.list({ status: 'running' })).items).toEqual([]);
  for (const { id } of batches) {
    const batch = (await weir.batches.get(id))!;
    const { items } = await weir.batches.jobs(id);
    // Deleted members stay counted, so no count is below what is left, and together they are the whole.
    for (const state of ['completed', 'failed', 'cancelled'] as const) {
      const listed = (await weir.batches.jobs(id, { state })).items;
      expect(listed).toEqual(items.filter((job) => job.state === state));
      expect(batch[state]).toBeGreaterThanOrEqual(listed.length);
    }
    expect(items.filter((job) => job.finishedAt === null)).toEqual([]);
    expect(batch.completed + batch.failed + batch.cancelled).toBe(inputs.length);
    const told = await sql`select name from weir.jobs where input ->> 'batchId' = ${id} order by name`;
    expect([['finish'], ['failure', 'finish']]).toContainEqual(told.map(({ name }) => name));
  }
});
