import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { load } from '../../e2e/support/queue-load.ts';
import { deal, type Seat, slotsOf } from './deal.ts';
import { planSlots } from './plan.ts';
import { type Shares, strategies, sum } from './shares.ts';

const settings = { seed: 5, numRuns: 1000 };
// Queue names are users' text, so some are names that every object has.
const names = ['mail', 'constructor', '__proto__', 'toString', '7', 'reports'];
const total = (shares: Shares) => sum(Object.values(shares));
const counted = (jobs: string[]): Shares =>
  Object.fromEntries(jobs.map((name) => [name, jobs.filter((other) => other === name).length]));
const seat = (running: string[] = [], floors: string[] = []): Seat => ({
  running: counted(running),
  floors: counted(floors),
});

const anyPool = fc.integer({ min: 1, max: 6 }).chain((concurrency) => {
  const jobs = fc.array(fc.constantFrom(...names), { maxLength: concurrency });
  const queue = fc.tuple(fc.oneof(fc.constant(0), fc.nat(1000)), fc.option(fc.nat(3), { freq: 2 }));
  return fc
    .tuple(
      fc.constantFrom(...strategies),
      fc.array(queue, { minLength: 1, maxLength: names.length }),
      fc.array(fc.tuple(jobs, jobs), { maxLength: 6 }),
    )
    .map(([strategy, queues, workers]) => ({
      concurrency,
      seats: workers.map(([running, floors]) => seat(running, floors)),
      plan: planSlots(
        strategy,
        workers.length * concurrency,
        queues.map(([backlog, minSlots], index) => load(names[index]!, backlog, minSlots)),
      ),
    }));
});

test('hands add up to the plan and never overfill a worker', async () => {
  const property = fc.property(anyPool, ({ plan, seats, concurrency }) => {
    const hands = deal(plan, seats, concurrency);
    expect(hands).toHaveLength(seats.length);
    for (const hand of hands) expect(total(hand.shares)).toBeLessThanOrEqual(concurrency);
    for (const name of names) {
      const dealt = (part: 'shares' | 'floors') => sum(hands.map((hand) => slotsOf(hand[part], name)));
      expect(dealt('floors')).toBe(slotsOf(plan.floors, name));
      expect(dealt('shares')).toBe(slotsOf(plan.takeTurns ? plan.floors : plan.shares, name));
      for (const hand of hands)
        expect(slotsOf(hand.floors, name)).toBeLessThanOrEqual(slotsOf(hand.shares, name));
    }
  });
  await fc.assert(property, settings);
});

test('floors stay put while workers run anything that leaves them free', async () => {
  const work = fc.iterator(fc.option(fc.constantFrom(...names)));
  const property = fc.property(anyPool, work, ({ plan, seats, concurrency }, jobs) => {
    const floors = deal(plan, seats, concurrency).map((hand) => hand.floors);
    const later = floors.map((kept) => {
      const own = Object.keys(kept).filter(() => jobs.next().value === null);
      const lent = Array.from({ length: concurrency - total(kept) }, () => jobs.next().value ?? []).flat();
      return { running: counted([...own, ...lent]), floors: kept };
    });
    expect(deal(plan, later, concurrency).map((hand) => hand.floors)).toEqual(floors);
  });
  await fc.assert(property, settings);
});

test('no floor waits behind another queue while some worker has a slot to spare', async () => {
  const property = fc.property(anyPool, ({ plan, seats, concurrency }) => {
    const spare = deal(plan, seats, concurrency).map(({ floors }, index) => {
      const { running } = seats[index]!;
      return concurrency - sum(names.map((name) => Math.max(slotsOf(running, name), slotsOf(floors, name))));
    });
    expect(spare.some((slots) => slots < 0) && spare.some((slots) => slots > 0)).toBe(false);
  });
  await fc.assert(property, settings);
});

test('a floor leaves a worker that is full of other work for one that is free', () => {
  const plan = { shares: { reports: 1, mail: 1 }, floors: { mail: 1 }, takeTurns: false };
  expect(deal(plan, [seat(['reports'], ['mail']), seat()], 1)).toEqual([
    { shares: { reports: 1 }, floors: {} },
    { shares: { mail: 1 }, floors: { mail: 1 } },
  ]);
});

test('shares go to the workers that already run their queues', () => {
  const plan = { shares: { a: 3, b: 1 }, floors: {}, takeTurns: false };
  const hands = deal(plan, [seat(['a', 'b']), seat(['a', 'a'])], 2);
  expect(hands.map((hand) => hand.shares)).toEqual([{ a: 1, b: 1 }, { a: 2 }]);
});

test('queues named like properties of every object have their own figures, and no others', () => {
  const plan = planSlots('even', 4, [load('__proto__', 5), load('constructor', 5)]);
  const { shares } = JSON.parse(JSON.stringify(deal(plan, [seat()], 4)[0]));
  expect(['__proto__', 'constructor', 'toString'].map((name) => slotsOf(shares, name))).toEqual([2, 2, 0]);
});

test('1,000 queues are dealt 10,000 slots', () => {
  const queues = Array.from({ length: 1000 }, (_, index) => load(`tenant:${index}`, index * index));
  const seats = Array.from({ length: 100 }, () => seat());
  const hands = deal(planSlots('log', 10_000, queues), seats, 100);
  expect(new Set(hands.map((hand) => total(hand.shares)))).toEqual(new Set([100]));
});
