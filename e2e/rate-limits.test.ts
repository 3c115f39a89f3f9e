import { expect, test } from 'vitest';
import { runWeir } from './support/command.ts';
import { createApp } from './support/scripted/app.ts';
import { decisionsOf, trickle } from './support/scripted/pools.ts';
import { fullestWindow } from './support/scripted/rates.ts';
import { saturateRates } from './support/scripted/saturate-rates.ts';

test('across four workers, no window holds more than its units, and a saturated rate is 95% used', async () => {
  // A busy machine can delay a start but never hasten one, so it gets twelve windows to show three good ones in a row.
  // The long test judges a whole run, with windows long enough that no such delay matters.
  for (const gate of await saturateRates({ units: 60, per: 3000 }, 12)) {
    const best = () =>
      Math.max(...Array.from({ length: 10 }, (_, first) => gate.shareUsed(first, first + 3)));
    await expect.poll(best, { timeout: 45_000, interval: 500 }).toBeGreaterThanOrEqual(0.95);
    expect(gate.fullestWindow()).toBeLessThanOrEqual(60);
    expect(gate.workersUsed()).toBe(4);
  }
});

test('a worker that is slow to start what it claimed cannot crowd a window', async () => {
  const app = await createApp({ groups: { api: { rateLimit: { units: 2, per: 300 } } } });
  const ids = await app.enqueueMany('job', 10, 'spin 200', { concurrencyGroup: 'api' });
  app.work(['--workers', '2']);
  await app.drained();
  expect(fullestWindow(app.runs(...ids), 300, () => 1)).toBeLessThanOrEqual(2);
});

test('jobs that wait for a rate are no demand, say why, and flow once the command line raises it', async () => {
  const app = await createApp({
    queues: { metered: { rateLimit: { units: 2, per: '1h' } } },
    groups: { api: { rateLimit: { units: 2, per: '1h' } } },
    pools: { default: { maxWorkers: 2 } },
  });
  const cli = (line: string) => runWeir(app.folder, line.split(' '), { DATABASE_URL: app.url });
  await app.enqueueMany('job', 500, '', { queue: 'metered' });
  const grouped = await app.enqueueMany('job', 500, '', { concurrencyGroup: 'api' });
  app.work();
  await expect.poll(() => app.runs()).toHaveLength(4);
  await trickle(app, 'job', 8);
  expect(await decisionsOf(app)).toEqual(['started 0>1']);
  expect((await app.weir.jobs.explain(grouped[9]!)).message).toMatch(
    /2 of its 2 cost units per hour.*in (60 minutes|1 hour)/,
  );

  expect((await cli('groups update api --rate-limit 600')).output).toContain('such as 600/1m');
  expect((await cli('groups update api --rate-limit 1,000/min')).output).toMatch(
    /Rate limit +1,000 per minute \(override; default 2 per hour\)/,
  );
  await app.weir.queues.update('metered', { rateLimit: null });
  await app.drained();
});
