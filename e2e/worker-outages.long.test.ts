import { expect, onTestFinished, test } from 'vitest';
import { startOwnServer } from './support/own-server.ts';
import { startProxy } from './support/proxy.ts';
import { createApp, shortLeaseMs } from './support/scripted/app.ts';
import { peak } from './support/scripted/trace.ts';

const limited = {
  jobs: { job: { concurrencyLimit: 8, maxAttempts: 2, backoff: 0 }, free: { maxAttempts: 1 } },
};

test('a restart of Postgres under load loses nothing and repeats nothing', async () => {
  const server = await startOwnServer();
  const app = await createApp({ ...limited, lease: '1m' }, server);
  const long = await app.enqueue('free', 'until go');
  const host = app.work(['--workers', '2']);
  const workers = await app.staffed(2);
  const ids = await app.enqueueMany('job', 1200, 'sleep 20');
  await app.started(ids[50]!);

  await server.stop();
  await host.prints(/Cannot reach the queue/);
  app.open('go');
  await expect.poll(() => app.runs(long)[0]!.endedAt).toBeDefined();
  expect(app.runs().length).toBeLessThan(ids.length);
  await server.start();

  expect(await app.drained()).toEqual({ completed: 1201 });
  expect(app.runs()).toHaveLength(1201);
  expect(peak(app.runs(...ids))).toBe(8);
  expect([...(await app.workers())]).toEqual([...workers]);
  await expect.poll(() => app.sql`select from pg_stat_activity where query ilike 'listen%'`).toHaveLength(1);
});

test('a reply that is lost after its commit strands no job and repeats none', async () => {
  const app = await createApp(limited);
  let [replies, dropped] = [0, 0];
  const proxy = await startProxy(app.url, (reply) => {
    // Of the replies to exchanges, two in a row now and then, so that the answer to a replay is lost too.
    const drop = /"(applied|replayed)"/.test(reply) && ++replies % 7 < 2;
    if (drop) dropped++;
    return drop;
  });
  onTestFinished(proxy.close);
  const limitedIds = await app.enqueueMany('job', 60, ['sleep 5, fail oops', 'sleep 5']);
  const quickIds = await app.enqueueMany('free', 6000);
  app.work([], proxy);

  expect(await app.drained()).toEqual({ completed: 6060 });
  expect(dropped).toBeGreaterThan(4);
  expect(app.runs(...quickIds)).toHaveLength(6000);
  for (const id of limitedIds) {
    expect((await app.reaches(id, 'completed')).outcomes).toEqual(['failed', 'completed']);
  }
  expect(app.runs(...limitedIds)).toHaveLength(120);
  expect(await app.sql`select from weir.running`).toHaveLength(0);
});

test('a worker that is cut off stops its handlers before the lease ends, and the host recovers unaided', async () => {
  const app = await createApp({ ...limited, lease: shortLeaseMs });
  const proxy = await startProxy(app.url);
  onTestFinished(proxy.close);
  const ids = [
    await app.enqueue('free', ['until never', '']),
    await app.enqueue('free', ['deafUntil never', '']),
  ];
  const host = app.work([], proxy);
  const { pid } = await app.started(ids[1]!);
  proxy.setDown(true);

  await expect.poll(() => host.processes()).not.toContain(pid);
  expect(app.runs(ids[0]!)[0]).toMatchObject({ abortedWith: 'AbortError', endedAt: expect.any(Number) });
  await app.staffed(0);
  proxy.setDown(false);
  expect(await app.drained()).toEqual({ completed: 2 });
});

test('a shutdown with the database away still ends', async () => {
  const app = await createApp({ shutdownGrace: 100 });
  const proxy = await startProxy(app.url);
  onTestFinished(proxy.close);
  const id = await app.enqueue('job', 'until never');
  const host = app.work([], proxy);
  await app.started(id);
  proxy.setDown(true);
  process.kill(host.pid, 'SIGTERM');

  expect(await host.exited).toBe(0);
  expect(host.processes()).toEqual([]);
});
