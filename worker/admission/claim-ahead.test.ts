import { expect, test } from 'vitest';
import { aheadMs, blendRuntime, Horizon, reportPatienceMs } from './claim-ahead.ts';

const slotWeight = (runtimeMs?: number) => new Horizon().weigh(runtimeMs);

function afterLockWaits(...waitsMs: number[]) {
  const horizon = new Horizon();
  for (const waitMs of waitsMs) horizon.noteLockWait(waitMs);
  return horizon;
}

const times = (count: number, waitMs: number) => new Array(count).fill(waitMs);

test('a handler that is unmeasured or slow takes a whole slot, so nothing is claimed ahead for it', () => {
  expect([undefined, aheadMs, 60_000, Number.POSITIVE_INFINITY].map(slotWeight)).toEqual([1, 1, 1, 1]);
});

test('a quick handler takes its share of the time ahead, and an instant one still takes something', () => {
  expect(slotWeight(aheadMs / 10)).toBeCloseTo(0.1);
  expect(slotWeight(0)).toBeGreaterThan(0);
});

test('the first run is the estimate, and later ones move it towards themselves', () => {
  expect(blendRuntime(undefined, 30)).toBe(30);
  let recentMs = blendRuntime(30, 1);
  expect(recentMs).toBeGreaterThan(20);
  for (let runs = 0; runs < 200; runs++) recentMs = blendRuntime(recentMs, 1);
  expect(recentMs).toBeCloseTo(1);
});

test('one long run is enough to stop claiming ahead for a handler that was instant', () => {
  expect(slotWeight(blendRuntime(0, 1000))).toBe(1);
});

test('a report waits only for a part of the work that is lined up, and never when its job was not claimed ahead', () => {
  expect(reportPatienceMs(20, 30)).toBe(10);
  expect(reportPatienceMs(20, 60_000)).toBeLessThan(aheadMs / 2);
  expect(reportPatienceMs(20, 0)).toBe(0);
  expect(reportPatienceMs(0, 30)).toBe(0);
});

test.each([0, 60, 5000])(
  'with lock waits of %i ms, however long replies stall, what is claimed starts before it would be given back',
  (waitMs) => {
    const horizon = afterLockWaits(...times(100, waitMs));
    let recentMs = horizon.blendReplyTime(0, 8);
    expect(recentMs).toBe(2);
    for (let replies = 0; replies < 100; replies++) recentMs = horizon.blendReplyTime(recentMs, 5000);
    expect(horizon.ms + recentMs).toBeLessThan(horizon.giveBackMs);
  },
);

test('short waits for the lock, or one of any length, leave the horizon as it is', () => {
  expect(afterLockWaits(...times(100, 30)).ms).toBe(aheadMs);
  expect(afterLockWaits(60_000).ms).toBe(aheadMs);
});

test('while claims queue for the lock, each lasts longer than the wait, up to 200 ms and until the queue is gone', () => {
  const queueing = times(100, 80);
  expect(afterLockWaits(...queueing).ms).toBeCloseTo(120);
  expect(afterLockWaits(...queueing).weigh(60)).toBeCloseTo(0.5);
  expect(afterLockWaits(...times(100, 60_000)).ms).toBeCloseTo(200);
  expect(afterLockWaits(...queueing, ...times(4, 0)).ms).toBe(aheadMs);
});
