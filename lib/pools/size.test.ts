import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decideSize, type SizeFacts } from './size.ts';

const usual: SizeFacts = {
  now: 0,
  workers: 2,
  minWorkers: 2,
  maxWorkers: 6,
  concurrency: 10,
  idleGraceMs: 15_000,
  slotsNeeded: 0,
  roomForWorkers: Number.POSITIVE_INFINITY,
  neededAt: new Map(),
};

/** The decisions of a pool that acts on each one. */
function follow(looks: Partial<SizeFacts>[]) {
  let { workers, neededAt } = usual;
  return looks.map((look) => {
    const decision = decideSize({ ...usual, workers, neededAt, ...look });
    ({ workers, neededAt } = decision);
    return [workers, decision.reason] as const;
  });
}

test.each<[string, Partial<SizeFacts>, number, string | null]>([
  ['stays at its minimum when idle', {}, 2, null],
  ['starts at its minimum', { workers: 0 }, 2, 'minimum'],
  ['goes straight to what demand needs', { slotsNeeded: 41 }, 5, 'demand'],
  ['stops at its maximum', { slotsNeeded: 1e6 }, 6, 'demand'],
  ['obeys a lowered maximum at once', { workers: 9, slotsNeeded: 1e6 }, 6, 'maximum'],
  ['grows only as far as memory allows', { slotsNeeded: 60, roomForWorkers: 1 }, 3, 'memory'],
  [
    'grows only as far as connections allow',
    { slotsNeeded: 60, roomForWorkers: 2, connectionRoom: 1 },
    3,
    'connections',
  ],
  ['has its minimum even when connections are short', { workers: 0, connectionRoom: -3 }, 2, 'minimum'],
  ['does not grow for part of a worker', { slotsNeeded: 60, roomForWorkers: 0.9 }, 2, 'memory'],
  [
    'keeps its workers when memory is short',
    { workers: 4, slotsNeeded: 60, roomForWorkers: -1 },
    4,
    'memory',
  ],
  ['has its minimum even when memory is short', { workers: 0, roomForWorkers: 0 }, 2, 'minimum'],
])('a pool %s', (_, facts, workers, reason) => {
  expect(follow([facts])).toEqual([[workers, reason]]);
});

test('each worker goes a whole grace after it was last needed', () => {
  const looks = [
    { now: 0, slotsNeeded: 60 },
    { now: 5000, slotsNeeded: 40 },
    { now: 14_999 },
    { now: 15_000 },
    { now: 19_999 },
    { now: 20_000 },
  ];
  expect(follow(looks)).toEqual([
    [6, 'demand'],
    [6, null],
    [6, null],
    [4, 'idle'],
    [4, null],
    [2, 'idle'],
  ]);
});

test('a pool has what it needed most during the grace, within its bounds', async () => {
  const steps = fc.array(fc.tuple(fc.nat(10_000), fc.nat(80)), { maxLength: 40, size: 'max' });
  const property = fc.property(steps, fc.nat(30_000), (all, idleGraceMs) => {
    let now = 0;
    const looks = all.map(([gap, slotsNeeded]) => {
      now += gap;
      return { now, slotsNeeded, idleGraceMs };
    });
    const expected = looks.map((look, index) => {
      const recent = looks.slice(0, index).filter((earlier) => look.now - earlier.now < idleGraceMs);
      return Math.min(
        6,
        Math.max(2, ...[look, ...recent].map(({ slotsNeeded }) => Math.ceil(slotsNeeded / 10))),
      );
    });
    expect(follow(looks).map(([workers]) => workers)).toEqual(expected);
  });
  await fc.assert(property, { seed: 6, numRuns: 300 });
});
