import { expect, test } from 'vitest';
import { put, set } from '../../e2e/support/hand-worker.ts';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { findAnything } from './find.ts';

test('an exact name comes first, then partial ones, then one that only a pattern covers', async () => {
  const { sql, call } = await setUpOperations();
  await set(sql, 'group', 'tenant:*', { costBudget: 1 });
  await set(sql, 'group', 'mail', { paused: true });
  await put(sql, 'a', { queue: 'Email', group: 'tenant:acme' });
  const find = (text: string) => call(findAnything, { text });

  expect(await find(' mail ')).toEqual([
    { kind: 'group', name: 'mail', paused: true },
    { kind: 'queue', name: 'Email', paused: false },
  ]);
  expect((await find('tenant:ac')).map(({ name }) => name)).toEqual(['tenant:acme', 'tenant:ac']);
  expect(await find('%')).toEqual([]);
});

test('an id finds its job, run or batch', async () => {
  const { weir, call } = await setUpOperations();
  const made = {
    job: await weir.enqueue('report', {}),
    workflow: await weir.workflows.start('report', {}),
    machine: await weir.machines.start('report', {}),
    batch: await weir.enqueueBatch('report', [{}], { name: 'report' }),
  };
  for (const [kind, { id }] of Object.entries(made)) {
    expect(await call(findAnything, { text: `#${id}` })).toContainEqual({ kind, id, name: 'report' });
  }
  expect(await call(findAnything, { text: '9'.repeat(30) })).toEqual([]);
});
