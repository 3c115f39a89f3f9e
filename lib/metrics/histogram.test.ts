import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  addToBin,
  binOf,
  type Histogram,
  mergeHistogram,
  packHistogram,
  percentilesOf,
} from './histogram.ts';

const seeded = { seed: 20270102, numRuns: 300 };

/** From 10 microseconds to a year, evenly over the orders of magnitude. */
const durations = fc.array(
  fc.integer({ min: -2000, max: 10_500 }).map((exponent) => 10 ** (exponent / 1000)),
  { minLength: 1, maxLength: 400, size: 'max' },
);

function histogramOf(values: number[]): Histogram {
  const histogram: Histogram = new Map();
  for (const value of values) addToBin(histogram, binOf(value), 1);
  return histogram;
}

test('percentiles are within 8% of the exact ones', async () => {
  await fc.assert(
    fc.property(durations, (values) => {
      const sorted = values.toSorted((a, b) => a - b);
      const percentiles = percentilesOf(histogramOf(values));
      for (const percent of [50, 95, 99] as const) {
        const exact = sorted[Math.ceil((sorted.length * percent) / 100) - 1];
        expect(Math.abs(percentiles[`p${percent}`] / exact - 1)).toBeLessThan(0.08);
      }
    }),
    seeded,
  );
});

test('merging stored parts equals one histogram of everything', async () => {
  await fc.assert(
    fc.property(fc.array(durations, { maxLength: 5 }), (parts) => {
      const merged: Histogram = new Map();
      for (const part of parts.toReversed()) mergeHistogram(merged, packHistogram(histogramOf(part)));
      expect(merged).toEqual(histogramOf(parts.flat()));
    }),
    seeded,
  );
});

test('zero, negative and unmeasured times read as zero, and nothing reads as null', () => {
  expect(percentilesOf(histogramOf([0, -5, Number.NaN]))).toEqual({ p50: 0, p95: 0, p99: 0 });
  expect(percentilesOf(histogramOf([Infinity])).p50).toBeLessThan(Infinity);
  expect(percentilesOf(new Map())).toBeNull();
});
