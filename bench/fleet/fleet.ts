import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import postgres from 'postgres';
import { until } from '../harness/timing.ts';
import { runCommand, startCommand } from '../systems/weir-command.ts';
import type { Span } from './spans.ts';

/** The slots of each worker. */
export const slotsPerWorker = 25;

/** Creates Weir's schema; a row's `prepare`. */
export const install = async ({ url }: { url: string }) => void (await runCommand(url, 'migrate'));

/** A running `weir work`, and a client of its database. */
export type Fleet = Awaited<ReturnType<typeof startFleet>>;

/** Calls `use` once `weir work` has this many workers, and stops it afterwards. They connect to `workersUrl`. */
export async function withFleet<Result>(
  { url, workers, workersUrl = url }: { url: string; workers: number; workersUrl?: string },
  use: (fleet: Fleet) => Promise<Result>,
): Promise<Result> {
  const fleet = await startFleet(url, workersUrl, workers);
  try {
    await until(async () => (await fleet.workerPids()).length === workers, 50);
    return await use(fleet);
  } finally {
    await fleet.stop();
  }
}

async function startFleet(url: string, workersUrl: string, workers: number) {
  // Imported late, since the processes that time peers load this file too.
  const { createClient } = await import('../../dist/lib/index.js');
  const jobs = await import('./weir.config.ts');
  const journals = mkdtempSync(join(tmpdir(), 'weir-journals-'));
  process.once('exit', () => rmSync(journals, { recursive: true, force: true }));
  const config = join(import.meta.dirname, 'weir.config.ts');
  const flags = ['--config', config, '--workers', `${workers}`, '--concurrency', `${slotsPerWorker}`];
  const supervisor = startCommand({ DATABASE_URL: workersUrl, BENCH_JOURNALS: journals }, 'work', ...flags);
  const sql = postgres(url, { max: 1 });
  const weir = createClient({ databaseUrl: url });

  async function completed(): Promise<number> {
    supervisor.assertRunning();
    const [row] =
      await sql`select coalesce(sum(jobs), 0)::int as jobs from weir.counts where state = 'completed'`;
    return row?.jobs;
  }
  const completedBefore = await completed();

  return {
    weir,
    jobs,
    supervisorPid: supervisor.pid,
    async workerPids(): Promise<number[]> {
      supervisor.assertRunning();
      return (await sql`select pid from weir.live_workers order by pid`).map((row) => row.pid);
    },
    /** Waits until this many jobs have completed since it started. */
    completion: (count: number) => until(async () => (await completed()) - completedBefore >= count, 100),
    /** Every run of the job `timed`. */
    spans: (): Span[] =>
      readdirSync(journals)
        .flatMap((file) => readFileSync(join(journals, file), 'utf8').split('\n').slice(0, -1))
        .map((line) => JSON.parse(line)),
    stop: () => Promise.all([supervisor.stop(), sql.end(), weir.close()]),
  };
}
