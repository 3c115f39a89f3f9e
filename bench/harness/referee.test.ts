import { expect, test } from 'vitest';
import { createReferee } from './referee.ts';
import { blockedNumber, workloads } from './workloads.ts';

const range = (length: number) => Array.from({ length }, (_, n) => n);

test('reports the last job once every job has run within the rules', async () => {
  const { handler, allRan, faults } = createReferee(workloads.groups, 1001);
  for (const n of range(1000)) await handler({ n }, `id${n}`);
  expect(await Promise.race([allRan, 'not yet'])).toBe('not yet');
  await handler({ n: 1000 }, 'last');
  expect(await allRan).toBe('last');
  expect([...faults]).toEqual([]);
});

test.each([
  ['more than 24 jobs ran at once', workloads.drain, range(25)],
  ['a job ran twice', workloads.drain, [1, 1]],
  ['two jobs of one group ran at once', workloads.groups, [1, 1001]],
  ['a blocked job ran', workloads.blocked, [blockedNumber]],
])('notices that %s', async (fault, workload, numbers) => {
  const { handler, faults } = createReferee(workload, 2000);
  await Promise.all(numbers.map((n) => handler({ n }, String(n))));
  expect([...faults]).toEqual([fault]);
});
