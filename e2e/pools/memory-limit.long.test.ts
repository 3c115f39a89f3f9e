import { expect, test } from 'vitest';
import { readFootprints } from '../../lib/pools/footprints.ts';
import { createApp, shortLeaseMs } from '../support/scripted/app.ts';
import {
  completesInOneAttempt,
  decisionsOf,
  deferredFor,
  messagesOf,
  trickle,
} from '../support/scripted/pools.ts';
import { peak } from '../support/scripted/trace.ts';

const megabyte = 2 ** 20;

/** A process takes up about 100 MB, so it has room for one job of 300 MB and not for two. */
const pools = { default: { memoryLimit: '600MB' } };

test('a job that declares more memory than its worker has left waits while light jobs flow', async () => {
  const app = await createApp({ jobs: { heavy: { memory: '300MB', maxAttempts: 1 }, light: {} }, pools });
  const [first, second] = (await app.enqueueMany('heavy', 2, 'until go')) as [string, string];
  app.work(['--workers', '1']);
  await app.started(first);

  await deferredFor(app, second, 'process_memory');
  await trickle(app, 'light');
  expect(app.runs(second)).toEqual([]);
  expect(await app.weir.jobs.get(second)).toMatchObject({ state: 'waiting', spentAttempts: 0, attempts: [] });

  app.open('go');
  await completesInOneAttempt(app, second);
});

test('so does a job whose handler was seen to take that much, by an earlier process', async () => {
  const app = await createApp({ jobs: { heavy: { maxAttempts: 1 }, light: {} }, pools });
  await app.enqueue('heavy', 'hold 300, sleep 20');
  expect(await app.work(['--once']).exited).toBe(0);
  const learned = (await readFootprints(app.sql)).get('heavy')!.aloneBytes!;
  expect(learned / megabyte).toBeGreaterThan(280);
  expect(learned / megabyte).toBeLessThan(360);

  const [first, second] = (await app.enqueueMany('heavy', 2, ['hold 300, until go'])) as [string, string];
  app.work(['--workers', '1']);
  await app.started(first);
  await deferredFor(app, second, 'process_memory');
  await trickle(app, 'light');
  expect(app.runs(second)).toEqual([]);

  app.open('go');
  await completesInOneAttempt(app, second);
});

test('a light handler is not blamed for what a heavy one takes beside it', async () => {
  const app = await createApp({ jobs: { heavy: { memory: '300MB' }, light: {} }, pools });
  const host = app.work(['--workers', '1']);
  await app.started(await app.enqueue('light', 'until go'));
  await app.reaches(await app.enqueue('heavy', 'hold 300, sleep 20'), 'completed');
  app.open('go');
  await app.drained();
  host.signalAll('SIGTERM');
  await host.exited;

  expect((await readFootprints(app.sql)).get('light')).toMatchObject({ aloneBytes: null, sharedBytes: null });
});

test('a pool grows for jobs that its workers have the slots for but not the memory', async () => {
  const app = await createApp({ systemMemory: false, jobs: { heavy: { memory: '300MB' } }, pools });
  await app.enqueueMany('heavy', 3, 'until never');
  app.work(['--max-workers', '5']);

  await expect.poll(() => new Set(app.running().map(({ pid }) => pid)).size).toBe(3);
  expect(await decisionsOf(app)).toEqual(['started 0>1', 'demand 1>2', 'demand 2>3']);
  expect((await messagesOf(app, 'demand'))[0]).toMatch(/No worker has room .* "heavy"/);
});

test('a job that only an empty worker can take starts although light jobs keep a full pool busy', async () => {
  const app = await createApp({
    lease: shortLeaseMs,
    jobs: { heavy: { memory: '400MB' }, light: {} },
    pools,
  });
  app.work(['--workers', '1', '--concurrency', '4']);
  const long = await app.enqueue('light', 'leak 200, until go');
  const crowded = await app.started(long);
  await app.enqueueMany('light', 20_000, 'sleep 60');
  const heavy = await app.enqueue('heavy');
  await deferredFor(app, heavy, 'process_memory');

  expect((await app.started(heavy)).pid).not.toBe(crowded.pid);
  await completesInOneAttempt(app, heavy);
  expect(await messagesOf(app, 'recycled')).toEqual([expect.stringMatching(/Jobs of "heavy" are waiting/)]);
  app.open('go');
  await completesInOneAttempt(app, long);
});

test('no worker is replaced for a handler that the limit only paces', async () => {
  const app = await createApp({ lease: shortLeaseMs, jobs: { heavy: { memory: '300MB' } }, pools });
  await app.enqueue('heavy', `sleep ${shortLeaseMs + 1500}`);
  await app.enqueue('heavy');
  app.work(['--workers', '1']);

  expect(await app.drained()).toEqual({ completed: 2 });
  expect(peak(app.runs())).toBe(1);
  expect(await decisionsOf(app)).toEqual(['started 0>1']);
});

test('a job that declares more than any worker could have is flagged, and is no reason to grow', async () => {
  const app = await createApp({ jobs: { huge: { memory: '1GB' }, light: {} }, pools });
  const [huge] = await app.enqueueMany('huge', 50);
  app.work(['--max-workers', '3']);

  await deferredFor(app, huge!, 'never_fits');
  await trickle(app, 'light');
  await expect
    .poll(app.attention)
    .toMatchObject([{ kind: 'never_fits', name: 'huge', needBytes: 1024 * megabyte }]);

  // Nor while there is no worker to say so.
  process.kill((await app.started(await app.enqueue('light', ['until never', '']))).pid, 'SIGKILL');
  await trickle(app, 'light', 4);
  expect(await decisionsOf(app)).toEqual(['started 0>1']);
  expect(app.runs(huge!)).toEqual([]);
});
