import { expect, test } from 'vitest';
import { handWorker } from '../../e2e/support/hand-worker.ts';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { compactMetrics } from '../metrics/maintenance.ts';
import { createRecorder } from '../metrics/recorder.ts';
import { clearsAtRate, clearsIn } from './pace.ts';

const falling = { perMinute: 600, peak: { waiting: 1100, agoMs: 60_000 } };

test.each([
  ['nothing waits', { waiting: 0 }, falling, null],
  ['it falls by 100 a minute, whatever it drains', { waiting: 1000 }, falling, 600_000],
  ['it grows', { waiting: 1200 }, falling, 'not_clearing'],
  ['it is paused', { waiting: 1000, paused: true }, falling, 'not_clearing'],
  [
    'its oldest job can never fit',
    { waiting: 5, heldBackBy: { reason: 'exceeds_budget' } },
    falling,
    'not_clearing',
  ],
  ['nothing finishes', { waiting: 1000 }, { ...falling, perMinute: 0 }, 'not_clearing'],
  ['a few jobs are in passing', { waiting: 5 }, { perMinute: 600, peak: null }, 500],
])('time to clear when %s', (_, status, pace, expected) => {
  expect(clearsIn({ paused: false, ...status }, pace)).toBe(expected);
});

test('a queue shows its trend by the minute and its time to clear', async () => {
  const { weir, sql } = await setUpOperations();
  await handWorker(sql, { handlers: ['send'] });
  await weir.enqueueMany('send', Array(100).fill(null));
  const recorder = createRecorder(sql);
  for (const [minutesAgo, runs] of [
    [20, 9],
    [5, 7],
    [0, 30],
  ]) {
    await compactMetrics(sql);
    for (let run = 0; run < runs; run += 1) recorder.record('default', 'send', '', 'completed', 1, 1);
    await recorder.flush();
    await sql`update weir.flushes set at = at - make_interval(mins => ${minutesAgo})`;
  }
  await sql`
    insert into weir.gauges (scope, name, step, bucket, sampled_at, samples, partial_samples, waiting, cost_in_use)
    select 'queue', 'default', 10, at, at, 1, 0, waiting, 0
    from (values (now() - interval '30 seconds', 110), (now() - interval '10 seconds', 104)) samples (at, waiting)`;

  const { trend, perMinute, clearsInMs } = await weir.queues.get('default');
  expect(trend.slice(0, 14)).toEqual([0, 0, 0, 0, 0, 0, 0, 0, 0, 7, 0, 0, 0, 0]);
  expect(perMinute).toBeGreaterThanOrEqual(30);
  expect(perMinute).toBeLessThanOrEqual(36);
  expect(clearsInMs).toBeGreaterThanOrEqual(300_000);
  expect(clearsInMs).toBeLessThan(600_000);
});

test('under a rate limit, a queue clears at that rate less its arrivals, though nothing has moved for a minute', () => {
  const clears = (waiting: number | null, ended: number, behind = 600) =>
    clearsAtRate({ waiting: 600 }, { minuteAgo: { waiting, ended } }, { perMinute: 10, behind });
  expect(clears(600, 0)).toBe(60 * 60_000);
  expect(clears(null, 0)).toBe(60 * 60_000);
  expect(clears(895, 300)).toBe(120 * 60_000);
  expect(clears(590, 0)).toBe('not_clearing');
  expect(clears(600, 0, 20)).toBe(2 * 60_000);
});
