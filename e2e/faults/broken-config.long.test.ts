import { expect, test } from 'vitest';
import { createApp, shortLeaseMs } from '../support/scripted/app.ts';
import { messagesOf, poolOf } from '../support/scripted/pools.ts';

const theError = expect.stringContaining('STRIPE_KEY is not set');

test('weir work with a config that throws on import shows the error and exits', async () => {
  const app = await createApp();
  app.open('brokenConfig');
  const host = app.work();
  expect(await host.exited).toBe(1);
  expect(host.output()).toEqual(theError);
});

test('workers that crash on a config that broke later back off, show the error, and recover unaided', async () => {
  const app = await createApp();
  const host = app.work(['--workers', '1']);
  const breakWorker = async () => {
    const { pid } = await app.started(await app.enqueue('job', ['until never', '']));
    app.open('brokenConfig');
    process.kill(pid, 'SIGKILL');
  };
  await breakWorker();
  // Long enough for the worker that runs it to count as having started for good.
  const waiting = await app.enqueue('job', 'sleep 5100');

  await expect.poll(() => messagesOf(app, 'start_failed')).toEqual([theError]);
  await expect
    .poll(() => app.weir.jobs.explain(waiting))
    .toMatchObject({ reason: 'no_worker', message: theError });
  expect(await app.attention()).toContainEqual(
    expect.objectContaining({ kind: 'start_failed', error: theError }),
  );
  expect(host.output()).toEqual(theError);
  await expect.poll(() => app.failedLoads().length, { timeout: 40_000 }).toBeGreaterThanOrEqual(5);
  app.shut('brokenConfig');

  const { startedAt } = await app.started(waiting);
  const tries = [...app.failedLoads(), startedAt];
  for (const [index, at] of tries.slice(1).entries())
    expect(at - tries[index]!).toBeGreaterThan(100 * 2 ** index);
  await app.reaches(waiting, 'completed');
  expect((await poolOf(app)).hosts).toMatchObject([{ startError: null }]);

  await breakWorker();
  await expect.poll(() => messagesOf(app, 'start_failed')).toEqual([theError, theError]);
});

test('a worker whose config hangs on import is killed, and the pool says so', async () => {
  const app = await createApp({ lease: shortLeaseMs });
  app.work(['--workers', '1']);
  const id = await app.enqueue('job', ['until never', '']);
  const { pid } = await app.started(id);
  app.open('hangingConfig');
  process.kill(pid, 'SIGKILL');

  await expect
    .poll(async () => (await poolOf(app)).hosts[0]?.startError, { timeout: 45_000 })
    .toContain('did not start within 24 seconds');
}, 90_000);
