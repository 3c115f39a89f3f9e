import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { load } from '../../e2e/support/queue-load.ts';
import { planSlots, slotsNeeded } from './plan.ts';
import { type Strategy, strategies, sum } from './shares.ts';

const settings = { seed: 4, numRuns: 1000 };
const loads = (...backlogs: number[]) => backlogs.map((backlog, index) => load(`q${index}`, backlog));

const anyStrategy = fc.constantFrom(...strategies);
const weighted = fc.constantFrom<Strategy>('log', 'time', 'size', 'even');
const anySlots = fc.nat(40);
const anyLoads = fc
  .array(fc.tuple(fc.oneof(fc.constant(0), fc.nat(4), fc.nat(100_000)), fc.option(fc.nat(6), { freq: 2 })), {
    minLength: 1,
    maxLength: 10,
  })
  .map((all) => all.map(([backlog, minSlots], index) => load(`q${index}`, backlog, minSlots)));

test.each([
  [25, [946, 13_702, 0], [2, 22, 1], [11, 13, 1]],
  [13, [2000, 10_000, 100_000], [1, 2, 10], [4, 4, 5]],
  [11, [100, 100, 100, 100, 101], [2, 2, 2, 2, 3], [2, 2, 2, 2, 3]],
])('a plan for %i slots and backlogs of %j has %j by size and %j by log', (slots, backlogs, size, log) => {
  expect(Object.values(planSlots('size', slots, loads(...backlogs)).shares)).toEqual(size);
  expect(Object.values(planSlots('log', slots, loads(...backlogs)).shares)).toEqual(log);
});

test('an idle queue keeps a slot beside a giant one, unless there is only one slot', () => {
  const queues = [load('reports', 100_000), load('mail', 0)];
  expect(planSlots('log', 2, queues).floors).toEqual({ mail: 1 });
  expect(planSlots('log', 1, queues)).toEqual({
    shares: { reports: 1, mail: 0 },
    floors: {},
    takeTurns: false,
  });
});

test('explicit floors are kept before default ones', () => {
  expect(planSlots('log', 6, [...loads(0, 0, 500), load('resets', 0, 2)]).floors).toEqual({
    resets: 2,
    q0: 1,
  });
});

test('an explicit floor stays free while more busy queues than slots take turns', () => {
  const plan = planSlots('log', 4, [...loads(9, 9, 9, 9, 9, 9), load('resets', 0, 2)]);
  expect(plan).toMatchObject({ floors: { resets: 2 }, takeTurns: true });
});

test('queues without floors take turns too, except under priority', () => {
  const queues = [load('a', 9, 0), load('b', 8, 0), load('c', 7, 0)];
  expect(planSlots('log', 2, queues).takeTurns).toBe(true);
  expect(planSlots('log', 3, queues).takeTurns).toBe(false);
  expect(planSlots('priority', 2, queues).takeTurns).toBe(false);
});

test('shares add up, floors are part of them, and at most half the slots are kept', async () => {
  const property = fc.property(anyStrategy, anySlots, anyLoads, (strategy, slots, queues) => {
    const { shares, floors } = planSlots(strategy, slots, queues);
    expect(sum(Object.values(shares))).toBe(slots);
    expect(sum(Object.values(floors))).toBeLessThanOrEqual(slots / 2);
    for (const { name, minSlots } of queues) {
      expect(floors[name] ?? 0).toBeLessThanOrEqual(Math.min(shares[name]!, minSlots ?? 1));
    }
  });
  await fc.assert(property, settings);
});

test('floors that fit in half the slots are kept whole, and explicit ones whatever the others', async () => {
  const property = fc.property(anyStrategy, anySlots, anyLoads, (strategy, slots, queues) => {
    const { floors } = planSlots(strategy, slots, queues);
    for (const set of [queues, queues.filter(({ minSlots }) => minSlots !== null)]) {
      const asked = set.map(({ minSlots }) => minSlots ?? 1);
      if (sum(asked) <= slots / 2) expect(set.map(({ name }) => floors[name] ?? 0)).toEqual(asked);
    }
  });
  await fc.assert(property, settings);
});

test('of two queues with default floors, the bigger backlog never gets less', async () => {
  const property = fc.property(weighted, anySlots, anyLoads, (strategy, slots, queues) => {
    const { shares } = planSlots(strategy, slots, queues);
    const plain = queues.filter(({ minSlots }) => minSlots === null);
    for (const big of plain) {
      for (const small of plain.filter(({ backlog }) => backlog < big.backlog)) {
        expect(shares[big.name]).toBeGreaterThanOrEqual(shares[small.name]!);
      }
    }
  });
  await fc.assert(property, settings);
});

test("a plan does not depend on the queues' order", async () => {
  const property = fc.property(weighted, anySlots, anyLoads, (strategy, slots, queues) => {
    expect(planSlots(strategy, slots, queues.toReversed())).toEqual(planSlots(strategy, slots, queues));
  });
  await fc.assert(property, settings);
});

test('in the slots needed, or more, all demand runs beside the floors that stay free', async () => {
  const property = fc.property(anyStrategy, anyLoads, fc.nat(5), (strategy, given, spare) => {
    const queues = given.map((queue) => ({ ...queue, demand: Math.ceil(queue.backlog / 3) % 7 }));
    const slots = slotsNeeded(queues) + spare;
    const { floors } = planSlots(strategy, slots, queues);
    expect(sum(queues.map(({ name, demand }) => Math.max(demand, floors[name] ?? 0)))).toBeLessThanOrEqual(
      slots,
    );
  });
  await fc.assert(property, settings);
});

test('the slots needed are the demand and the unused floors, which at most double it', () => {
  expect(slotsNeeded([load('a', 10), load('b', 0), load('c', 1, 3)])).toBe(14);
  expect(slotsNeeded([load('a', 3), load('b', 0, 50)])).toBe(5);
});

test('a pool with no demand needs no slots, whatever its floors and blocked jobs', async () => {
  const property = fc.property(anyLoads, (queues) => {
    expect(slotsNeeded(queues.map((queue) => ({ ...queue, demand: 0 })))).toBe(0);
  });
  await fc.assert(property, settings);
});
