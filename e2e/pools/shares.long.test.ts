import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { type App, createApp } from '../support/scripted/app.ts';
import { fillQueues, poolOf } from '../support/scripted/pools.ts';
import { peak } from '../support/scripted/trace.ts';

/**
 * Such a job keeps its slot until `app.turn()`, and then goes back in line, so the backlog stays the same. It is
 * never so quick as to count for less than a whole slot.
 */
const takingTurns = 'untilTurn, sleep 60, snooze 0';

const named = (figures: number[]) =>
  Object.fromEntries(figures.map((figure, index) => ['abcde'[index]!, figure]));
const shares = (app: App) => expect.poll(async () => (await poolOf(app)).shares, { timeout: 40_000 });

/**
 * Has the running jobs make way for others, and expects these. Shares are dealt anew while slots change hands, so
 * it may take more than one round.
 */
async function expectAfterTurns(
  app: App,
  running: () => Record<string, number>,
  expected: Record<string, number>,
) {
  const slots = Object.values(expected).reduce((total, jobs) => total + jobs);
  for (let round = 0; round < 4 && !isDeepStrictEqual(running(), expected); round++) {
    const before = app.runs().length;
    app.turn();
    const runningAnew = () => app.runs().filter((run, index) => index >= before && !run.endedAt);
    await expect.poll(() => [runningAnew().length, app.running().length]).toEqual([slots, slots]);
  }
  expect(running()).toEqual(expected);
}

test.each([
  { workers: 5, concurrency: 5, backlogs: [946, 13_702, 0], size: [2, 22, 1], log: [11, 13, 1] },
  { workers: 1, concurrency: 13, backlogs: [2000, 10_000, 100_000], size: [1, 2, 10], log: [4, 4, 5] },
])(
  '$workers x $concurrency slots over $backlogs run as $log by log, and after an edit as $size by size',
  async ({ workers, concurrency, backlogs, size, log }) => {
    const app = await createApp({ pools: { default: { queues: ['a', 'b', 'c'], concurrency } } });
    const queues = await fillQueues(app, named(backlogs), takingTurns);
    const inUse = (slots: number[]) => named(slots.map((share, index) => (backlogs[index] ? share : 0)));
    app.work(['--workers', `${workers}`]);
    const staff = await app.staffed(workers);

    await shares(app).toEqual(named(log));
    await expect.poll(queues.running).toEqual(inUse(log));

    await app.weir.pools.update('default', { strategy: 'size' });
    await shares(app).toEqual(named(size));
    expect(queues.running()).toEqual(inUse(log));
    await expectAfterTurns(app, queues.running, inUse(size));
    expect(await app.workers()).toEqual(staff);
  },
);

test('11 workers of one slot over nearly equal backlogs give the odd slot to the largest', async () => {
  const app = await createApp();
  const queues = await fillQueues(app, named([100, 100, 100, 100, 101]), 'until never');
  app.work(['--workers', '11', '--concurrency', '1']);
  const expected = named([2, 2, 2, 2, 3]);

  await expect.poll(queues.running, { timeout: 50_000 }).toEqual(expected);
  await shares(app).toEqual(expected);
  await app.weir.pools.update('default', { strategy: 'size' });
  await expect.poll(() => poolOf(app)).toMatchObject({ hosts: [{ strategy: 'size' }], shares: expected });
});

test('a share that its queue cannot use is lent, except the floor, and comes back when it can', async () => {
  const app = await createApp({
    queues: { a: { concurrencyLimit: 2, minSlots: 0 }, c: { minSlots: 2 } },
    pools: { default: { concurrency: 6, strategy: 'even' } },
  });
  const queues = await fillQueues(app, { a: 100, b: 100, c: 0 }, takingTurns);
  app.work(['--workers', '2']);

  await shares(app).toEqual({ a: 4, b: 4, c: 4 });
  await expect.poll(queues.running).toEqual({ a: 2, b: 8, c: 0 });

  await app.weir.queues.update('a', { concurrencyLimit: null });
  app.turn();
  await expect.poll(() => Math.min(queues.running().a!, queues.running().b!)).toBeGreaterThanOrEqual(4);
});

test('priority serves the queues in order above their floors', async () => {
  const app = await createApp({ pools: { default: { queues: ['c', 'a', 'b'], concurrency: 4 } } });
  const queues = await fillQueues(app, { a: 500, b: 5000, c: 50 }, takingTurns);
  app.work(['--workers', '2', '--strategy', 'priority']);
  await shares(app).toEqual({ c: 6, a: 1, b: 1 });
  await expect.poll(queues.running).toEqual({ c: 6, a: 1, b: 1 });

  await app.weir.queues.pause('c');
  app.turn();
  await shares(app).toEqual({ a: 7, b: 1 });
  await expect.poll(() => app.running()).toHaveLength(8);
  await expectAfterTurns(app, queues.running, { c: 0, a: 7, b: 1 });
});

test('time gives more slots to the queue whose jobs were seen to take longer', async () => {
  const app = await createApp({
    jobs: { slow: {}, quick: {} },
    pools: { default: { queues: ['slow', 'quick'], strategy: 'time' } },
  });
  await app.enqueue('slow', 'sleep 1500', { queue: 'slow' });
  await app.enqueueMany('quick', 200, '', { queue: 'quick' });
  expect(await app.work(['--workers', '1', '--once']).exited).toBe(0);
  const queues = await fillQueues(app, { slow: 200, quick: 400 }, 'until never', (queue) => queue);
  app.work(['--workers', '1']);

  await shares(app).toEqual({ slow: 9, quick: 1 });
  await expect.poll(queues.running).toEqual({ slow: 9, quick: 1 });
});

test.each(['', 'sleep 5'])('quick jobs (%j) keep their share beside slow ones', async (script) => {
  const app = await createApp({ jobs: { slow: {}, quick: {} }, pools: { default: { strategy: 'even' } } });
  const slow = await app.enqueueMany('slow', 100, 'until never', { queue: 'slow' });
  const quick = await app.enqueueMany('quick', script ? 1000 : 20_000, script, { queue: 'quick' });
  app.work(['--workers', '1']);
  await app.reaches(quick.at(-1)!, 'completed');

  // A slow job never gives a slot back, so one moment of weakness would show. The last quick jobs do not count.
  const quickIds = new Set(quick);
  const { startedAt } = app.runs().filter(({ id }) => quickIds.has(id))[quick.length / 2]!;
  expect(app.runs(...slow).filter((run) => run.startedAt < startedAt)).toHaveLength(5);
  await expect.poll(() => app.runs(...slow)).toHaveLength(9);
});

test.each([1, 3])('more busy queues than slots (%i) take turns', async (slots) => {
  const app = await createApp();
  const backlogs = { a: 5000, b: 200, c: 190, d: 180, e: 170, f: 160 };
  const queues = await fillQueues(app, backlogs, 'sleep 60');
  app.work(['--workers', '1', '--concurrency', `${slots}`]);
  const window = 12;
  await expect.poll(() => app.runs().length, { timeout: 40_000 }).toBeGreaterThan(3 * window);

  const runs = app.runs();
  for (let from = 0; from < 3 * window; from += window) {
    const served = queues.count(runs.slice(from, from + window));
    expect(Math.min(...Object.values(served)), JSON.stringify(served)).toBeGreaterThan(0);
  }
  expect(peak(runs)).toBe(slots);
});
