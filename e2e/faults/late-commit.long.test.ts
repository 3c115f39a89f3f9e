import { expect, test } from 'vitest';
import { createApp } from '../support/scripted/app.ts';
import { peak } from '../support/scripted/trace.ts';

test('a low id that commits late still runs, and eight workers on one group never pass its limit', async () => {
  const limit = 6;
  const app = await createApp({
    jobs: { job: { concurrencyGroup: 'shared' } },
    groups: { shared: { concurrencyLimit: limit } },
  });
  const enqueueUncommitted = async () => {
    const tx = await app.sql.reserve();
    await tx`begin`;
    const id = await app.enqueue('job', 'sleep 1', { tx });
    return { id, commit: () => tx`commit`.finally(() => tx.release()) };
  };
  app.work(['--workers', '8', '--concurrency', '4']);
  const [amid, afterwards] = [await enqueueUncommitted(), await enqueueUncommitted()];
  await app.staffed(8);

  // Instant jobs are claimed in batches, and the slower ones among them make any overlap show.
  const scripts = Array.from({ length: 3000 }, (_, index) => (index % 10 ? 'yield' : 'sleep 2'));
  await app.weir.enqueueMany(app.definition('job'), scripts);
  const holders = await app.enqueueMany('job', limit + 2, 'until go');
  await expect.poll(() => app.runs(...holders).length, { timeout: 40_000 }).toBe(limit);
  expect(BigInt(afterwards.id)).toBeLessThan(BigInt(app.runs()[0]!.id));

  // One commits while younger jobs are still waiting, and one when the group has long been empty.
  await amid.commit();
  await app.weir.enqueueMany(app.definition('job'), scripts);
  app.open('go');
  await app.drained();
  expect(app.runs(amid.id)[0]!.startedAt).toBeLessThan(app.runs().at(-1)!.startedAt);
  await afterwards.commit();

  const total = 2 * scripts.length + holders.length + 2;
  expect(await app.drained()).toEqual({ completed: total });
  const runs = app.runs();
  expect([runs.length, new Set(runs.map(({ id }) => id)).size]).toEqual([total, total]);
  expect(new Set(runs.map(({ pid }) => pid)).size).toBeGreaterThan(1);
  expect(peak(runs)).toBe(limit);
}, 120_000);
