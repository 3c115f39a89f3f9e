// Traffic vanishes and neither end is told. Every limit here is the default one, which is why this takes long.
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../lib/db/connect.ts';
import { databaseFailure } from '../../lib/db/failures.ts';
import { createClient } from '../../lib/index.ts';
import { startProxy } from '../support/proxy.ts';
import { createApp } from '../support/scripted/app.ts';
import { now } from '../support/scripted/trace.ts';
import { signInToDashboard } from '../support/tour/dashboard.ts';

const patiently = { timeout: 120_000, interval: 250 };

async function proxyFor(url: string) {
  const proxy = await startProxy(url);
  onTestFinished(proxy.close);
  return {
    ...proxy,
    /** Silences the connections there are, as a NAT that restarts does. New ones work. */
    forget() {
      proxy.setSilent(true);
      proxy.setSilent(false);
    },
  };
}

test('a host replaces each connection that went silent, and loses no worker or job', async () => {
  const app = await createApp({ jobs: { job: { maxAttempts: 1 } } });
  const proxy = await proxyFor(app.url);
  const long = await app.enqueue('job', 'until go');
  app.work(['--workers', '2'], proxy);
  const workers = await app.staffed(2);
  const ids = await app.enqueueMany('job', 2000, 'sleep 20');
  await app.started(ids[200]!);

  const [{ since }] = await app.sql`select now() as since`;
  proxy.forget();
  const listeners = () => app.sql`
    select from pg_stat_activity
    where datname = current_database() and query = 'listen weir' and backend_start > ${since}`;
  await expect.poll(listeners, patiently).toHaveLength(1);
  await app.reaches(ids.at(-1)!, 'completed');

  await app.weir.pools.update('default', { strategy: 'even' });
  const following = () => app.sql`select from weir.pool_hosts where state ->> 'strategy' = 'even'`;
  await expect.poll(following, patiently).toHaveLength(1);
  const stalled = () => app.sql`
    select task from weir.maintenance
    where every_ms <= 10000 and not coalesce(succeeded_at > ${since}::timestamptz + interval '5 seconds', false)`;
  await expect.poll(async () => [...(await stalled())], patiently).toEqual([]);

  app.open('go');
  expect(await app.drained()).toEqual({ completed: 2001 });
  expect(app.runs()).toHaveLength(2001);
  expect(app.runs(long)).toHaveLength(1);
  expect([...(await app.workers())]).toEqual([...workers]);
});

test("no call of the client's or the dashboard's hangs, and both recover unaided", async () => {
  const app = await createApp();
  const proxy = await proxyFor(app.url);
  const weir = createClient({ databaseUrl: proxy.databaseUrl });
  const send = await signInToDashboard(proxy.databaseUrl);
  const job = app.definition('job');
  const succeeds = (call: Promise<unknown>) => call.then(Boolean, () => false);
  // More than there are connections, so that some wait for one: single statements, transactions and reads.
  const calls = () =>
    Promise.all(
      Array.from({ length: 6 }, (_, n) => [
        succeeds(weir.enqueue(job, '')),
        succeeds(weir.enqueueBatch(job, [''], { name: 'batch' })),
        succeeds(weir.queues.update(`queue-${n}`, { costBudget: 5 })),
        succeeds(weir.jobs.list()),
        ...['/overview', '/database'].map(async (path) => {
          const { status } = await send('GET', path);
          expect([200, 503]).toContain(status);
          return status === 200;
        }),
      ]).flat(),
    ).then((outcomes) => [...new Set(outcomes)]);
  expect(await calls()).toEqual([true]);

  proxy.setSilent(true);
  const from = now();
  expect(await calls()).toEqual([false]);
  expect(now() - from).toBeLessThan(75_000);
  proxy.setSilent(false);
  await expect.poll(calls, patiently).toEqual([true]);
  const listening = async () => JSON.parse((await send('GET', '/database')).text).listen;
  await expect.poll(listening, patiently).toMatchObject({ working: true });

  proxy.setSilent(true);
  await weir.close();
});

test('a transaction that loses its client in silence gives up its locks', async () => {
  const app = await createApp();
  const proxy = await proxyFor(app.url);
  const sql = connect(proxy.databaseUrl);
  onTestFinished(() => sql.end({ timeout: 0 }));
  const cut = sql.begin(async (tx) => {
    await tx`select weir.lock_admission()`;
    proxy.forget();
  });
  expect(await cut.catch(databaseFailure)).toMatch(/unreachable|interrupted/);
  const locks = () => app.sql`
    select from pg_locks join pg_database on oid = database where locktype = 'advisory' and datname = current_database()`;
  await expect.poll(locks, patiently).toHaveLength(0);
});

test('an idle connection whose server never hangs up does not keep its place in the pool', async () => {
  const app = await createApp();
  const sql = connect(app.url, { maxConnections: 1 });
  const [{ pid }] = await sql`select pg_backend_pid() as pid`;
  process.kill(pid, 'SIGSTOP');
  try {
    await expect.poll(() => sql.stats.connections, patiently).toBe(0);
    expect(await sql`select`).toHaveLength(1);
  } finally {
    process.kill(pid, 'SIGCONT');
    await sql.end({ timeout: 1 });
  }
});
