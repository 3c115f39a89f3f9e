import { expect, onTestFinished, test } from 'vitest';
import { startProxy } from '../support/proxy.ts';
import { createApp } from '../support/scripted/app.ts';
import { now } from '../support/scripted/trace.ts';

const graceMs = 2500;

test.each(['the supervisor', 'its whole process group'])(
  'SIGTERM to %s lets a short job finish, requeues a long one for free and claims nothing more',
  async (target) => {
    const app = await createApp({ shutdownGrace: graceMs, jobs: { job: { maxAttempts: 1 } } });
    const short = await app.enqueue('job', 'until go');
    const long = await app.enqueue('job', ['until never', '']);
    const host = app.work();
    await Promise.all([app.started(short), app.started(long)]);

    const signalledAt = now();
    if (target === 'the supervisor') process.kill(host.pid, 'SIGTERM');
    else host.signalAll('SIGTERM');
    await app.staffed(0);
    const late = await app.enqueue('job');
    app.open('go');

    expect(await host.exited).toBe(0);
    expect(host.processes()).toEqual([]);
    expect(host.output()).not.toMatch(/"level":"(warn|error)"/);
    expect((await app.reaches(short, 'completed')).outcomes).toEqual(['completed']);
    expect((await app.reaches(late, 'waiting')).outcomes).toEqual([]);
    expect(app.runs(late)).toEqual([]);
    expect(await app.reaches(long, 'waiting')).toMatchObject({ outcomes: ['interrupted'], spentAttempts: 0 });
    expect(app.runs(long)[0]).toMatchObject({ abortedWith: 'AbortError', endedAt: expect.any(Number) });
    expect(app.runs(long)[0]!.abortedAt! - signalledAt).toBeGreaterThanOrEqual(graceMs);
    expect(await app.sql`select from weir.workers`).toHaveLength(0);

    app.work();
    await app.reaches(long, 'completed');
    expect(app.runs(long).map(({ attempt }) => attempt)).toEqual([1, 1]);
  },
);

test('handlers that ignore the abort or block the loop cannot hold up a shutdown, and are requeued for free', async () => {
  const app = await createApp({ shutdownGrace: 100, lease: '1h', jobs: { job: { maxAttempts: 1 } } });
  const ids = [await app.enqueue('job', 'deafUntil never'), await app.enqueue('job', 'spin Infinity')];
  const host = app.work(['--workers', '2', '--concurrency', '1']);
  for (const id of ids) await app.started(id);
  process.kill(host.pid, 'SIGTERM');

  expect(await host.exited).toBe(0);
  expect(host.processes()).toEqual([]);
  for (const id of ids) {
    expect(await app.reaches(id, 'waiting')).toMatchObject({ outcomes: ['interrupted'], spentAttempts: 0 });
  }
});

test('a shutdown amid quick jobs, which are claimed ahead, neither loses nor repeats one', async () => {
  const app = await createApp();
  const ids = await app.enqueueMany('job', 10_000, 'spin 0.1');
  const host = app.work();
  await app.started(ids[100]!);
  host.signalAll('SIGINT');

  expect(await host.exited).toBe(0);
  expect((await app.weir.queues.get('default')).waiting).toBe(ids.length - app.runs().length);
  app.work();
  expect(await app.drained()).toEqual({ completed: ids.length });
  expect(app.runs()).toHaveLength(ids.length);
});

test('a shutdown while the workers are still starting is clean', async () => {
  const app = await createApp();
  const host = app.work(['--workers', '2']);
  await host.prints(/The supervisor started/);
  process.kill(host.pid, 'SIGTERM');

  expect(await host.exited).toBe(0);
  expect(host.output()).not.toMatch(/"level":"(warn|error)"/);
  expect(await app.sql`select from weir.workers`).toHaveLength(0);
});

test('a database that has gone silent cannot hold up a shutdown', async () => {
  const app = await createApp({ shutdownGrace: 0 });
  const proxy = await startProxy(app.url);
  onTestFinished(proxy.close);
  const host = app.work([], { databaseUrl: proxy.databaseUrl });
  await app.started(await app.enqueue('job', 'until never'));

  proxy.setSilent(true);
  process.kill(host.pid, 'SIGTERM');
  expect(await host.exited).toBe(0);
  // It did not sit out the deadline of the query that ends its worker's lease.
  expect(host.output()).not.toContain('query_timeout (30 seconds)');
});
