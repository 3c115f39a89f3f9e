import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolveTuning } from './settings.ts';

test('by default a pool has from one worker to one for each core, and shares by log', () => {
  expect(resolveTuning([{}, {}, {}], 8)).toEqual({ minWorkers: 1, maxWorkers: 8, strategy: 'log' });
});

test('each field comes from the strongest layer that sets it', () => {
  const tuning = resolveTuning(
    [{ minWorkers: 2, maxWorkers: 4, strategy: 'time' }, { maxWorkers: 6 }, { strategy: 'even' }],
    8,
  );
  expect(tuning).toEqual({ minWorkers: 2, maxWorkers: 6, strategy: 'even' });
});

test('where bounds cross, the weaker gives way', () => {
  expect(resolveTuning([{ minWorkers: 5 }], 2)).toMatchObject({ minWorkers: 5, maxWorkers: 5 });
  expect(resolveTuning([{ minWorkers: 5 }, { maxWorkers: 3 }], 8)).toMatchObject({
    minWorkers: 3,
    maxWorkers: 3,
  });
});

test('a bound that gave way returns when a stronger layer makes room for it', () => {
  const tuning = resolveTuning([{ minWorkers: 5 }, { maxWorkers: 3 }, { maxWorkers: 9 }], 8);
  expect(tuning).toMatchObject({ minWorkers: 5, maxWorkers: 9 });
});

test("bounds never cross, and the strongest layer's always hold", async () => {
  const bound = fc.integer({ min: 1, max: 12 });
  const layer = fc
    .record({ minWorkers: bound, maxWorkers: bound }, { requiredKeys: [], noNullPrototype: true })
    .filter(({ minWorkers = 1, maxWorkers = 12 }) => minWorkers <= maxWorkers);
  const property = fc.property(fc.tuple(layer, layer, layer), bound, (layers, cores) => {
    const tuning = resolveTuning(layers, cores);
    expect(tuning.minWorkers).toBeLessThanOrEqual(tuning.maxWorkers);
    expect(tuning).toMatchObject(layers[2]);
  });
  await fc.assert(property, { seed: 7, numRuns: 500 });
});
