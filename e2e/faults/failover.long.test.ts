// Postgres is killed under load, and comes back or is replaced by its synchronous standby.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../lib/index.ts';
import { startOwnServer } from '../support/own-server.ts';
import { startProxy } from '../support/proxy.ts';
import { type App, createApp, type Settings } from '../support/scripted/app.ts';
import { peak } from '../support/scripted/trace.ts';
import { signInToDashboard } from '../support/tour/dashboard.ts';

const patiently = { timeout: 90_000, interval: 100 };
const settings: Settings = { lease: '1m', jobs: { job: { concurrencyLimit: 8, maxAttempts: 1 } } };

/** A primary whose commits wait for its standby. */
async function startPair() {
  const primary = await startOwnServer();
  await primary.stop();
  const { port, password } = new URL(primary.url);
  const primary_conninfo = `host=127.0.0.1 port=${port} user=weir password=${password}`;
  const standby = await startOwnServer({ standbyOf: primary.data, settings: { primary_conninfo } });
  await primary.start({ synchronous_standby_names: '*' });
  await expect
    .poll(() => primary.sql`select from pg_stat_replication where sync_state = 'sync'`, patiently)
    .toHaveLength(1);
  return { primary, standby };
}

function listOf(...urls: string[]): string {
  const hosts = urls.map((url) => new URL(url).host);
  return urls[0]!.replace(hosts[0]!, hosts.join());
}

/** Enqueues from eight loops until it is stopped, and notes the jobs that were acknowledged. */
function keepEnqueueing(app: App, databaseUrl: string) {
  const weir = createClient({ databaseUrl });
  const acknowledged: string[] = [];
  let stopped = false;
  const loops = Array.from({ length: 8 }, async () => {
    for (; !stopped; await sleep(10)) {
      const job = await weir.enqueue(app.definition('job'), 'sleep 5').catch(() => null);
      if (job) acknowledged.push(job.id);
    }
  });
  async function stop() {
    stopped = true;
    await Promise.all(loops);
    await weir.close();
  }
  onTestFinished(stop);
  return {
    acknowledged,
    stop,
    async more(count: number) {
      const [enqueued, run] = [acknowledged.length + count, app.runs().length + count];
      await expect
        .poll(() => acknowledged.length >= enqueued && app.runs().length >= run, patiently)
        .toBe(true);
    },
  };
}

async function expectEachRanOnce(app: App, acknowledged: string[]) {
  expect(Object.keys(await app.drained())).toEqual(['completed']);
  const runs = app.runs(...acknowledged).map(({ id }) => id);
  expect(runs.toSorted()).toEqual([...new Set(acknowledged)].toSorted());
  expect(runs).toHaveLength(acknowledged.length);
  expect(peak(app.runs())).toBeLessThanOrEqual(8);
}

test('three kills of Postgres lose no acknowledged job, and repeat none', async () => {
  const server = await startOwnServer();
  const app = await createApp(settings, server);
  for (let host = 0; host < 2; host++) app.work(['--workers', '1']);
  const traffic = keepEnqueueing(app, server.url);
  for (let kills = 0; kills < 3; kills++) {
    await traffic.more(300);
    await server.kill();
    await server.start();
  }
  await traffic.more(300);
  await traffic.stop();
  await expectEachRanOnce(app, traffic.acknowledged);
});

test('workers, clients and the dashboard follow a list of hosts to the promoted standby', async () => {
  const { primary, standby } = await startPair();
  onTestFinished(primary.drop);
  const app = await createApp(settings, standby);
  // In either order, and with no word on which kind of server is wanted.
  const urls = [listOf(primary.url, standby.url), listOf(standby.url, primary.url)];
  for (const databaseUrl of urls) app.work(['--workers', '1'], { databaseUrl });
  const workers = await app.staffed(2);
  const send = await signInToDashboard(urls[1]!);
  const traffic = keepEnqueueing(app, urls[0]!);
  await traffic.more(500);

  await primary.kill();
  expect(await send('GET', '/overview')).toMatchObject({ status: 503 });
  await standby.sql`select pg_promote()`;
  await traffic.more(500);
  await traffic.stop();

  await expectEachRanOnce(app, traffic.acknowledged);
  expect([...(await app.workers())]).toEqual([...workers]);
  expect(await send('POST', '/queues/default/pause', {})).toMatchObject({ status: 200 });
  await expect.poll(() => app.sql`select from pg_stat_activity where query = 'listen weir'`).toHaveLength(2);
});

test('a first host that never answers does not keep a supervisor from starting on the second', async () => {
  const app = await createApp(settings);
  const dead = await startProxy(app.url);
  onTestFinished(dead.close);
  dead.setSilent(true);
  const id = await app.enqueue('job');
  app.work(['--workers', '1'], { databaseUrl: listOf(dead.databaseUrl, app.url) });
  await app.reaches(id, 'completed');
});

test('a commit that the standby never confirmed is not acknowledged', async () => {
  const { primary, standby } = await startPair();
  const app = await createApp(settings, primary);
  await standby.drop();
  const job = app.definition('job');
  // One after the other: a commit that notifies waits for the one before, and would time out before it had begun.
  await expect(app.weir.enqueue(job, '')).rejects.toThrow(/standby/);
  await expect(app.weir.enqueueBatch(job, [''], { name: 'batch' })).rejects.toThrow(/standby/);
});
