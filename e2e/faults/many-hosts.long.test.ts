// Many hosts on one Postgres that has its default 100 connections.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import postgres from 'postgres';
import { expect, onTestFinished, test } from 'vitest';
import { connectionsPerSupervisor, connectionsPerWorker } from '../../lib/pools/connections.ts';
import { repeat } from '../../worker/repeat.ts';
import { startOwnServer } from '../support/own-server.ts';
import { type App, createApp } from '../support/scripted/app.ts';
import { now, peak } from '../support/scripted/trace.ts';

const patiently = { timeout: 180_000, interval: 200 };

/** Follows the most connections that Weir's processes have had at once, leaving out the test's own. */
function watchConnections(app: App) {
  let most = 0;
  const watching = repeat(
    20,
    async () => {
      const [{ open }] =
        await app.sql`select count(*)::int as open from pg_stat_activity where usename = 'hosts'`;
      most = Math.max(most, open);
    },
    console.error,
  );
  onTestFinished(watching.stop);
  return () => most;
}

async function urlForHosts({ sql, url }: App): Promise<string> {
  await sql.unsafe(`create role hosts login password '${new URL(url).password}' in role weir`);
  return url.replace('//weir:', '//hosts:');
}

async function expectRoomFor(connections: number, url: string) {
  const shop = postgres(url, { max: connections });
  onTestFinished(() => shop.end({ timeout: 1 }));
  const reserved = await Promise.all(Array.from({ length: connections }, () => shop.reserve()));
  const pids = await Promise.all(
    reserved.map(async (sql) => (await sql`select pg_backend_pid() as pid`)[0]!.pid),
  );
  expect(new Set(pids).size).toBe(connections);
}

function skewedBy(minutes: number) {
  const preload = join(import.meta.dirname, '../support/skewed-clock.js');
  const env = { NODE_OPTIONS: `--import ${preload}`, CLOCK_SKEW_MS: String(minutes * 60_000) };
  const theirs = execFileSync(process.execPath, ['-p', 'String(+new Date())'], { env, encoding: 'utf8' });
  expect(Math.round((Number(theirs) - Date.now()) / 60_000) + 0).toBe(minutes);
  return env;
}

test('100 slots on five hosts, four with clocks ten minutes off, keep limits, delays, rates and schedules', async () => {
  const server = await startOwnServer();
  const app = await createApp(
    {
      jobs: {
        job: { maxAttempts: 1 },
        costly: { concurrencyGroup: 'provider', costUnits: 3 },
        metered: { concurrencyGroup: 'metered' },
        flaky: { backoff: 2000 },
        tick: {},
      },
      groups: { provider: { costBudget: 30 }, metered: { rateLimit: { units: 20, per: '1s' } } },
      schedules: { tick: { cron: '*/2 * * * * *', job: 'tick', input: '', overlap: 'allow' } },
      pools: { default: { minWorkers: 2, maxWorkers: 2 } },
      lease: '30s',
    },
    server,
  );
  expect((await app.sql`show max_connections`)[0]).toEqual({ maxConnections: '100' });
  const databaseUrl = await urlForHosts(app);
  const mostConnections = watchConnections(app);
  for (const minutes of [0, 10, -10, 10, -10]) app.work([], { databaseUrl, env: skewedBy(minutes) });
  await expect.poll(app.workers, patiently).toHaveLength(10);
  const workers = await app.workers();
  const [{ since }] = await app.sql`select now() as since`;

  const held = await app.enqueueMany('job', 110, 'until go');
  await expect.poll(() => app.running(...held).length, patiently).toBe(100);
  app.open('go');
  await app.reaches(held.at(-1)!, 'completed');

  const enqueuedAt = now();
  const delayed = await app.enqueueMany('job', 200, '', { delay: '4s' });
  const later = await app.enqueue('job', '', { delay: '9m' });
  const costly = await app.enqueueMany('costly', 300, 'sleep 100');
  const metered = await app.enqueueMany('metered', 120);
  const flaky = await app.enqueueMany('flaky', 50, ['fail oops', '']);
  const quick = await app.enqueueMany('job', 30_000);
  await expectRoomFor(25, databaseUrl.replace('//hosts:', '//weir:'));
  const unfinished = () => app.sql`
    select id from weir.jobs where name <> 'tick' and id not in (select job_id from weir.finished) limit 2`;
  await expect.poll(async () => [...(await unfinished())], patiently).toEqual([{ id: later }]);

  expect(app.runs(later)).toEqual([]);
  expect(app.runs(...quick)).toHaveLength(30_000);
  expect(app.runs(...delayed)).toHaveLength(200);
  expect(app.runs(...delayed)[0]!.startedAt - enqueuedAt).toBeGreaterThanOrEqual(4000);
  expect(peak(app.runs(...costly), () => 3)).toBe(30);
  const starts = app.runs(...metered).map(({ startedAt }) => startedAt);
  expect(starts).toHaveLength(120);
  expect(Math.min(...starts.slice(20).map((at, n) => at - starts[n]!))).toBeGreaterThanOrEqual(1000);
  const retried = app.runs(...flaky);
  for (const id of flaky) {
    const [first, second] = retried.filter((run) => run.id === id);
    expect(second!.startedAt - first!.startedAt).toBeGreaterThanOrEqual(1000);
  }
  // Every worker took part, and none was thought dead.
  expect(new Set(app.runs().map(({ pid }) => pid)).size).toBe(10);
  expect([...(await app.workers())]).toEqual([...workers]);

  const ticks = await app.sql`
    select date_part('epoch', scheduled_for) as due, date_part('epoch', recorded_at - scheduled_for) as late, missed
    from weir.schedule_ticks where scheduled_for > ${since} order by scheduled_for`;
  expect(ticks.length).toBeGreaterThan(1);
  expect(ticks.filter(({ late }) => late < 0 || late > 60)).toEqual([]);
  expect(ticks.slice(1).filter(({ due, missed }, n) => due - ticks[n]!.due !== 2 * (1 + missed))).toEqual([]);
  const [{ strays }] = await app.sql`
    select count(*)::int as strays from weir.finished
    where started_at < pg_postmaster_start_time() or finished_at > now() or finished_at < started_at`;
  expect(strays).toBe(0);

  console.log(`Five supervisors and ten workers had at most ${mostConnections()} connections.`);
  expect(mostConnections()).toBeLessThanOrEqual(5 * connectionsPerSupervisor + 10 * connectionsPerWorker);
  expect(server.log()).not.toMatch(/too many|connection slots/);
});

test('hosts with 64 cores grow only as far as there are connections, and say so', async () => {
  const server = await startOwnServer();
  // What `maxWorkers` is by default on such a host.
  const pools = { default: { maxWorkers: 64 } };
  const app = await createApp({ pools, lease: '1m', systemMemory: false }, server);
  const databaseUrl = await urlForHosts(app);
  const mostConnections = watchConnections(app);
  for (let host = 0; host < 2; host++) app.work([], { databaseUrl });
  await expect.poll(app.workers, patiently).toHaveLength(2);
  const held = await app.enqueueMany('job', 2000, 'until go');

  const settled = async () => {
    const { hosts } = await app.weir.pools.get('default').catch(() => ({ hosts: [] }));
    const slots = hosts.reduce((sum, { size }) => sum + 10 * size, 0);
    const limited = hosts.length === 2 && hosts.every(({ limitedBy }) => limitedBy === 'connections');
    return limited && slots >= 160 && app.running().length === slots;
  };
  await expect.poll(settled, patiently).toBe(true);
  const workers = (await app.workers()).length;
  expect(workers).toBeLessThanOrEqual(17);
  expect((await app.weir.jobs.explain(held.at(-1)!)).message).toMatch(/held back by connections/);

  await app.enqueueMany('job', 30_000);
  app.open('go');
  await expectRoomFor(10, server.url);
  expect(await app.drained()).toEqual({ completed: 32_000 });
  console.log(`Two supervisors and ${workers} workers had at most ${mostConnections()} connections.`);
  expect(mostConnections()).toBeLessThanOrEqual(2 * connectionsPerSupervisor + 17 * connectionsPerWorker);
  expect(server.log()).not.toMatch(/too many|connection slots/);
});
