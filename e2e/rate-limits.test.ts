import { expect, test } from 'vitest';
import { runWeir } from './support/command.ts';
import { createApp } from './support/scripted/app.ts';
import { decisionsOf, trickle } from './support/scripted/pools.ts';
import { fullestWindow } from './support/scripted/rates.ts';
import type { Run } from './support/scripted/trace.ts';

test('across four workers, no window holds more than its units, and a saturated rate is 95% used', async () => {
  const [units, per, windows] = [60, 3000, 3];
  const rateLimit = { units, per };
  const app = await createApp({ groups: { 'api:*': { rateLimit } }, queues: { metered: { rateLimit } } });
  app.work(['--workers', '2', '--concurrency', '4']);
  app.work(['--workers', '2', '--concurrency', '4']);
  await app.staffed(4);

  const gates = [
    [{ concurrencyGroup: 'api:a' }, { concurrencyGroup: 'api:a', queue: 'other' }],
    [{ queue: 'metered' }, { queue: 'metered', concurrencyGroup: 'open' }],
  ];
  const costs = gates.map(() => new Map<string, number>());
  for (const [gate, places] of gates.entries()) {
    for (const [index, place] of places.entries()) {
      const costUnits = index + 1;
      const ids = await app.enqueueMany('job', units * windows, 'sleep 20', { ...place, costUnits });
      for (const id of ids) costs[gate]!.set(id, costUnits);
    }
  }

  for (const costOf of costs) {
    const cost = ({ id }: Run) => costOf.get(id)!;
    const runs = () => app.runs(...costOf.keys());
    /** The start that took the total past so many units. */
    const passing = (total: number) => {
      let started = 0;
      return runs().find((run) => {
        started += cost(run);
        return started > total;
      });
    };
    await expect.poll(() => passing(units * windows), { timeout: 40_000, interval: 500 }).toBeDefined();
    expect(fullestWindow(runs(), per, cost)).toBeLessThanOrEqual(units);
    const tookMs = passing(units * windows)!.startedAt - runs()[0]!.startedAt;
    expect((per * windows) / tookMs).toBeGreaterThanOrEqual(0.95);
  }
  expect(new Set(app.runs().map(({ pid }) => pid)).size).toBe(4);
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
