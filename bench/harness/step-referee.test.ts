import { expect, test } from 'vitest';
import { createStepReferee } from './step-referee.ts';

test('reports once every step of every run has run in order', async () => {
  const { step, allRan, faults } = createStepReferee(2);
  for (const run of [0, 1]) {
    expect(await Promise.race([allRan, 'not yet'])).toBe('not yet');
    for (let index = 0, result = 0; index < 5; index++) result = await step(run, index, result);
  }
  await allRan;
  expect([...faults]).toEqual([]);
});

test.each([
  ['a step ran twice', 0, 0],
  ['a step ran before its turn', 2, 2],
  ['a step was not given the result of the one before', 1, 0],
])('notices that %s', async (fault, index, lastResult) => {
  const { step, faults } = createStepReferee(1);
  await step(0, 0, 0);
  await step(0, index, lastResult);
  expect([...faults]).toEqual([fault]);
});

test('notices too many steps at once', async () => {
  const { step, faults } = createStepReferee(25);
  await Promise.all(Array.from({ length: 25 }, (_, run) => step(run, 0, 0)));
  expect([...faults]).toEqual(['more than 24 steps ran at once']);
});
