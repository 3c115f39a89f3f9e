import { expect, test } from 'vitest';
import { faultsOf, peakOf, steadyStateOf } from './spans.ts';

const span = (n, start, end, cost = 1, pid = 1) => ({ n, start, end, cost, pid });

test('the peak adds what overlaps, and not what only touches', () => {
  expect(peakOf([span(0, 0, 10, 5), span(1, 10, 20, 8), span(2, 19, 30, 2)])).toBe(10);
});

test('the gaps between jobs count as unused', () => {
  const spans = Array.from({ length: 100 }, (_, n) => span(n, n * 10, n * 10 + 8, 5));
  expect(steadyStateOf(spans)).toEqual({ meanCost: 4, perSecond: 100 });
});

test('notices lost jobs, repeats and overfull workers', () => {
  expect(faultsOf([span(0, 0, 2, 9), span(1, 1, 3, 9, 2)], 2, 1)).toEqual([]);
  expect(faultsOf([span(0, 0, 2), span(0, 1, 3)], 3, 1)).toEqual([
    '2 jobs never ran',
    'a job ran twice',
    'a worker ran more than 1 jobs at once',
  ]);
});
