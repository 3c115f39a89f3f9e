import { expect, test } from 'vitest';
import { createApp } from '../support/scripted/app.ts';

test('a started job whose unique key is taken again is rescued, fails and is retried in bulk, and both run', async () => {
  const app = await createApp();
  const options = { uniqueKey: 'k', maxAttempts: 2 };
  const first = await app.enqueue('job', ['until never', 'snooze 1', 'refuse no', ''], options);
  app.work(['--workers', '1']);
  const { pid } = await app.started(first);

  // It waits in a paused queue, so it holds the key through all that happens to the first.
  await app.weir.queues.pause('later');
  const enqueueAgain = () => app.weir.enqueue(app.definition('job'), '', { ...options, queue: 'later' });
  const second = await enqueueAgain();
  expect(second.created).toBe(true);

  process.kill(pid, 'SIGKILL');
  await app.reaches(first, 'failed');
  const scripts = Array.from({ length: 1000 }, (_, index) => [`refuse ${index}`, '']);
  await app.weir.enqueueMany(app.definition('job'), scripts, { uniqueKey: String });
  await expect.poll(() => app.sql`select from weir.finished`).toHaveLength(1001);
  expect(await app.weir.jobs.retry({ state: 'failed' })).toMatchObject({ count: 1001 });
  expect((await app.reaches(first, 'completed')).outcomes).toEqual([
    'crashed',
    'snoozed',
    'failed',
    'completed',
  ]);

  expect(await enqueueAgain()).toEqual({ id: second.id, created: false });
  await app.weir.queues.resume('later');
  expect(await app.drained()).toEqual({ completed: 1002 });
  expect(await app.sql`select from weir.job_keys`).toHaveLength(0);
});
