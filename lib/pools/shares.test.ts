import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Sharer, type Strategy, shareSlots, strategies, sum } from './shares.ts';

const settings = { seed: 3, numRuns: 1000 };
const queuesOf = (...all: (number | Partial<Sharer>)[]): Sharer[] =>
  all.map((given, index) => {
    const queue = typeof given === 'number' ? { backlog: given } : given;
    return {
      name: `q${index}`,
      backlog: 0,
      demand: queue.backlog ?? 0,
      meanRuntimeMs: null,
      floor: 1,
      ...queue,
    };
  });
const shared = (strategy: Strategy, slots: number, queues: Sharer[]) =>
  Object.values(shareSlots(strategy, slots, queues));

const anyStrategy = fc.constantFrom(...strategies);
const weighted = fc.constantFrom<Strategy>('log', 'time', 'size', 'even');
const anySlots = fc.nat(60);
const anyQueues = fc
  .array(
    fc.record({
      backlog: fc.oneof(fc.nat(3), fc.nat(10_000_000)),
      meanRuntimeMs: fc.option(fc.double({ min: 0, max: 3_600_000, noNaN: true })),
      floor: fc.oneof(fc.constant(1), fc.nat(8)),
    }),
    { minLength: 1, maxLength: 10 },
  )
  .map((queues) => queuesOf(...queues));

test.each([
  [25, [946, 13_702, 0], [2, 22, 1], [11, 13, 1]],
  [13, [2000, 10_000, 100_000], [1, 2, 10], [4, 4, 5]],
  [11, [100, 100, 100, 100, 101], [2, 2, 2, 2, 3], [2, 2, 2, 2, 3]],
])('%i slots and backlogs of %j give %j by size and %j by log', (slots, backlogs, size, log) => {
  expect(shared('size', slots, queuesOf(...backlogs))).toEqual(size);
  expect(shared('log', slots, queuesOf(...backlogs))).toEqual(log);
});

test('time weighs by runtime, and an unmeasured queue borrows the mean', () => {
  const queues = queuesOf({ backlog: 10, meanRuntimeMs: 100 }, { backlog: 10, meanRuntimeMs: 300 }, 10);
  expect(shared('time', 12, queues)).toEqual([2, 6, 4]);
});

test('time shares by size when jobs are unmeasured or too quick to measure', () => {
  expect(shared('time', 12, queuesOf(100, 300))).toEqual([3, 9]);
  expect(shared('time', 12, queuesOf({ backlog: 100, meanRuntimeMs: 0 }, 300))).toEqual([3, 9]);
});

test('priority serves queues in order above the floors, and the first keeps what is left', () => {
  expect(shared('priority', 10, queuesOf(3, 100, 100))).toEqual([3, 6, 1]);
  expect(shared('priority', 10, queuesOf(0, 2, 3))).toEqual([5, 2, 3]);
  expect(shared('priority', 2, queuesOf(1, 50, 100))).toEqual([1, 1, 0]);
});

test.each(['log', 'time', 'size', 'even'] as const)('%s shares evenly when nothing waits', (strategy) => {
  expect(shared(strategy, 9, queuesOf(0, 0, 0))).toEqual([3, 3, 3]);
});

test('no queues have no shares', () => {
  for (const strategy of strategies) expect(shareSlots(strategy, 8, [])).toEqual({});
});

test('shares are whole, add up, and respect the floors as far as the slots go', async () => {
  const property = fc.property(anyStrategy, anySlots, anyQueues, (strategy, slots, queues) => {
    const shares = shared(strategy, slots, queues);
    const floorsFit = sum(queues.map(({ floor }) => floor)) <= slots;
    expect(sum(shares)).toBe(slots);
    for (const [index, { floor }] of queues.entries()) {
      expect(Number.isInteger(shares[index])).toBe(true);
      expect(shares[index]).toBeGreaterThanOrEqual(floorsFit ? floor : 0);
      if (!floorsFit) expect(shares[index]).toBeLessThanOrEqual(floor);
    }
  });
  await fc.assert(property, settings);
});

test('shares are what rounding up and taking back one slot at a time gives', async () => {
  const property = fc.property(anySlots, anyQueues, (slots, given) => {
    const queues = given.map((queue, index) => ({ ...queue, backlog: queue.backlog * 10 + index + 1 }));
    const total = sum(queues.map(({ backlog }) => backlog));
    const held = queues.map((queue) => ({
      ...queue,
      slots: Math.max(queue.floor, Math.ceil((slots * queue.backlog) / total)),
    }));
    while (sum(held.map((queue) => queue.slots)) > slots) {
      const aboveFloor = held.filter((queue) => queue.slots > queue.floor);
      const givers = aboveFloor.length > 0 ? aboveFloor : held;
      givers.toSorted((a, b) => b.slots - a.slots || a.backlog - b.backlog)[0]!.slots--;
    }
    expect(shared('size', slots, queues)).toEqual(held.map((queue) => queue.slots));
  });
  await fc.assert(property, settings);
});

test('a bigger backlog never gets fewer slots than a smaller one', async () => {
  const property = fc.property(weighted, anySlots, anyQueues, (strategy, slots, given) => {
    const queues = given.map((queue) => ({ ...queue, meanRuntimeMs: given[0]!.meanRuntimeMs }));
    const shares = shareSlots(strategy, slots, queues);
    for (const big of queues) {
      for (const small of queues.filter(
        ({ backlog, floor }) => backlog < big.backlog && floor <= big.floor,
      )) {
        expect(shares[big.name]).toBeGreaterThanOrEqual(shares[small.name]!);
      }
    }
  });
  await fc.assert(property, settings);
});

test('a queue never loses a slot by growing', async () => {
  const property = fc.property(
    weighted,
    anySlots,
    anyQueues,
    fc.nat(9999),
    (strategy, slots, queues, more) => {
      const grown = queues.with(0, { ...queues[0]!, backlog: queues[0]!.backlog + more });
      expect(shared(strategy, slots, grown)[0]).toBeGreaterThanOrEqual(shared(strategy, slots, queues)[0]!);
    },
  );
  await fc.assert(property, settings);
});

test("shares depend on neither the queues' order nor earlier calls", async () => {
  const property = fc.property(
    weighted,
    anySlots,
    anyQueues,
    anyQueues,
    (strategy, slots, queues, others) => {
      const first = shareSlots(strategy, slots, queues);
      shareSlots(strategy, slots, others);
      expect(shareSlots(strategy, slots, queues.toReversed())).toEqual(first);
    },
  );
  await fc.assert(property, settings);
});

test.each(strategies)('%s copes with 1,000 queues whose floors each ask for all 10,000 slots', (strategy) => {
  const queues = queuesOf(...Array.from({ length: 1000 }, (_, backlog) => ({ backlog, floor: 10_000 })));
  expect(new Set(shared(strategy, 10_000, queues))).toEqual(new Set([10]));
});
