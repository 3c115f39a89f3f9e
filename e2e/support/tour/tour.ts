import { join } from 'node:path';
import postgres from 'postgres';
import { expect, onTestFinished } from 'vitest';
import { connect } from '../../../lib/db/connect.ts';
import { createClient } from '../../../lib/index.ts';
import { startMaintenance } from '../../../worker/maintenance/loop.ts';
import { createProject, runWeir, startWeir } from '../command.ts';
import { startReceiver } from '../receivers.ts';
import { visitDashboard } from './dashboard.ts';
import { tryFeatures } from './features.ts';

export type Tour = Awaited<ReturnType<typeof startTour>>;

export const patiently = { timeout: 60_000, interval: 100 };

/** Migrates an empty database and starts two supervisors on it, until the test ends. They use `workerUrl`. */
export async function startTour(url: string, workerUrl = url) {
  const receiver = await startReceiver();
  const weir = createClient({ databaseUrl: url });
  // The application's own pool, which has none of Weir's settings.
  const shop = postgres(url.replace('?pgbouncer=true', ''), { max: 2, prepare: false, onnotice() {} });
  onTestFinished(async () => {
    await Promise.all([weir.close(), shop.end({ timeout: 1 }), receiver.stop()]);
  });
  await shop.unsafe('create schema shop; create table shop.charges (id integer)');

  const project = createProject();
  const env = { DATABASE_URL: workerUrl, TOUR_WEBHOOK: receiver.url };
  expect(await runWeir(project, ['migrate'], env)).toMatchObject({ code: 0 });
  const config = join(import.meta.dirname, 'weir.config.js');
  const hosts = [1, 2].map(() => startWeir(project, ['work', '--config', config], env));
  onTestFinished(({ task }) => {
    if (task.result?.state === 'fail') for (const host of hosts) console.log(host.output());
  });
  await expect.poll(() => shop`select from weir.live_workers`, patiently).toHaveLength(2);

  return {
    url,
    weir,
    shop,
    receiver,
    hosts,
    /** Has every maintenance task done now, beside the supervisors' own rounds, and waits until each has succeeded. */
    async maintain() {
      const sql = connect(url);
      await sql`update weir.maintenance set due_at = now(), succeeded_at = null`;
      const maintenance = startMaintenance(sql, 60_000);
      onTestFinished(async () => void (await Promise.all([maintenance.stop(), sql.end({ timeout: 1 })])));
      const unproven = () =>
        sql`select task, error from weir.maintenance where succeeded_at is null or error is not null`;
      await expect.poll(async () => [...(await unproven())], patiently).toEqual([]);
      expect((await sql`select from weir.maintenance`).length).toBeGreaterThanOrEqual(20);
      await maintenance.stop();
    },
    /** Waits for a job to be in a state, and returns it. */
    async reaches(id: string, state: string) {
      await expect.poll(async () => (await weir.jobs.get(id))?.state, patiently).toBe(state);
      return (await weir.jobs.get(id))!;
    },
  };
}

/** Uses every feature and every read of the API, and checks that all maintenance works and nothing was amiss. */
export async function takeTour(tour: Tour): Promise<void> {
  const { hosts } = tour;
  await visitDashboard(tour.url, await tryFeatures(tour));
  await tour.maintain();

  for (const host of hosts) process.kill(host.pid, 'SIGTERM');
  for (const host of hosts) {
    expect(await host.exited).toBe(0);
    const complaints = host.output().match(/^.*"level":"(warn|error)".*$/gm) ?? [];
    expect(complaints.filter((line) => !/No such customer|The provider said no/.test(line))).toEqual([]);
  }
}
