import { expect, test } from 'vitest';
import { createApp, shortLeaseMs } from '../support/scripted/app.ts';
import { peak } from '../support/scripted/trace.ts';

const jobs = { culprit: { maxAttempts: 10 }, healthy: { maxAttempts: 1 } };

test('a handler that kills its process is singled out and failed, and 50 others all complete', async () => {
  const app = await createApp({ jobs });
  const early = await app.enqueueMany('healthy', 5, ['until never', 'sleep 20']);
  const culprit = await app.enqueue('culprit', 'sleep 10, kill');
  await app.enqueueMany('healthy', 45, 'sleep 50');
  app.work();

  expect(await app.drained()).toEqual({ completed: 50, failed: 1 });
  const job = await app.reaches(culprit, 'failed');
  // The first crash, among ten jobs, says nothing about which of them caused it; three more do.
  expect(job).toMatchObject({ outcomes: ['crashed', 'crashed', 'crashed', 'crashed'], spentAttempts: 0 });
  expect(job.lastError).toBe('The worker process was killed by SIGKILL.');

  const crashes = app.runs(culprit);
  const reruns = app.runs(culprit, ...early).filter(({ pid }) => pid !== crashes[0]!.pid);
  expect(new Set(reruns.map(({ id }) => id)).size).toBe(6);
  for (const { pid } of reruns) expect(peak(reruns.filter((run) => run.pid === pid))).toBe(1);
  for (const { pid, startedAt } of crashes.slice(2)) {
    const company = app.runs().filter((run) => run.pid === pid && run.lastSeenAt >= startedAt);
    expect(company.map(({ id }) => id)).toEqual([culprit]);
  }
});

test.each([
  ['exit 0', 'The worker process exited with code 0.'],
  ['uncaught oops', 'The worker process died of an uncaught error: oops'],
])('alone in its process, a handler that does "%s" fails after three crashes', async (script, message) => {
  const app = await createApp({ jobs });
  const id = await app.enqueue('culprit', script);
  app.work();

  expect(await app.reaches(id, 'failed')).toMatchObject({
    outcomes: ['crashed', 'crashed', 'crashed'],
    lastError: message,
  });
  expect(app.runs(id)).toHaveLength(3);
  await app.reaches(await app.enqueue('healthy'), 'completed');
});

test('a suspect that needs a process to itself neither waits for a long job nor stalls the pool', async () => {
  const app = await createApp({ jobs, lease: shortLeaseMs });
  const suspect = await app.enqueue('culprit', ['kill', 'until paused, kill', 'until go']);
  app.work();
  await app.started(suspect, 2);
  await app.weir.queues.pause('default');
  app.open('paused');
  await app.reaches(suspect, 'waiting');
  const long = await app.enqueue('healthy', 'until go', { queue: 'reports' });
  await app.started(long);
  await app.weir.queues.resume('default');

  const { pid } = await app.started(suspect, 3);
  await app.reaches(await app.enqueue('healthy'), 'completed');
  expect(app.runs().filter((run) => run.pid === pid)).toHaveLength(1);
  app.open('go');
  expect((await app.reaches(suspect, 'completed')).outcomes).toEqual(['crashed', 'crashed', 'completed']);
  expect((await app.reaches(long, 'completed')).outcomes).toEqual(['completed']);
});
