import { execFileSync } from 'node:child_process';
import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import {
  type ConfigOptions,
  createClient,
  defineJob,
  type EnqueueOptions,
  type JobOptions,
  type JobState,
} from '../../../lib/index.ts';
import { operations } from '../../../lib/operations/index.ts';
import { perform } from '../../../lib/operations/operation.ts';
import { weirBin } from '../build.ts';
import { createProject, startNode } from '../command.ts';
import { createTestDatabase, type TestDatabase } from '../database.ts';
import { readLines, readRuns } from './trace.ts';

/**
 * What a handler is to do: steps from perform.js, such as `'sleep 50, fail oops'`. A list has the steps for each
 * run of the job in turn, and its last entry repeats.
 */
export type Script = string | string[];

/** A config whose jobs follow scripts. By default it has one job, named `job`. */
export interface Settings extends Omit<ConfigOptions, 'jobs' | 'schedules'> {
  schedules?: Record<
    string,
    { cron: string; job: string; input?: Script; timezone?: string; overlap?: 'skip' | 'allow' }
  >;
  jobs?: Record<string, Omit<JobOptions<Script, Script>, 'run' | 'failed'> & { failed?: Script }>;
}

interface HostOptions {
  /** What this host's config has in place of the application's. */
  settings?: Settings;
  databaseUrl?: string;
  env?: Record<string, string>;
}

/** Short enough to wait out, and long enough to be renewed on a busy machine. */
export const shortLeaseMs = 3000;

/** An application with a database of its own. All that it starts ends with the test. */
export async function createApp(appSettings: Settings = {}, ownDatabase?: TestDatabase) {
  const settings = { jobs: { job: {} }, ...appSettings } as Settings;
  const database = ownDatabase ?? (await createTestDatabase());
  const { sql, url } = database;
  const weir = createClient({ databaseUrl: url });
  const folder = createProject({ trace: '', turns: '' });
  const trace = join(folder, 'trace');
  onTestFinished(async () => {
    await weir.close();
    await database.drop();
  });

  const definition = (name: string) =>
    defineJob(name, { ...settings.jobs![name], failed: undefined, run() {} });

  function startHost(args: string[], options: HostOptions) {
    const host = startNode(folder, args, {
      DATABASE_URL: options.databaseUrl ?? url,
      SCRIPT_FOLDER: folder,
      SCRIPT_SETTINGS: JSON.stringify({ ...settings, ...options.settings }),
      ...options.env,
    });
    let gone = false;
    void host.exited.then(() => {
      gone = true;
    });
    /** Signals the whole process group: the supervisor and its workers. */
    const signalAll = (signal: NodeJS.Signals) => {
      try {
        if (!gone) process.kill(-host.pid, signal);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
      }
    };
    onTestFinished(({ task }) => {
      signalAll('SIGKILL');
      if (task.result?.state === 'fail') console.log(`Process ${host.pid} printed:\n${host.output()}`);
    });
    return { ...host, signalAll, processes: () => processesInGroup(host.pid) };
  }

  const app = {
    weir,
    sql,
    url,
    folder,
    /** Starts `weir work`. */
    work: (flags: string[] = [], options: HostOptions = {}) =>
      startHost(
        [weirBin, 'work', '--config', join(import.meta.dirname, 'weir.config.js'), ...flags],
        options,
      ),
    /** Starts a program that calls `startWorker` with these options, and `stop` on SIGTERM. */
    workInProcess: (workerOptions: object = {}, options: HostOptions = {}) =>
      startHost([join(import.meta.dirname, 'in-process.js'), JSON.stringify(workerOptions)], options),
    definition,
    async enqueue(name: string, script: Script = '', options?: EnqueueOptions): Promise<string> {
      return (await weir.enqueue(definition(name), script, options)).id;
    },
    async enqueueMany(name: string, count: number, script: Script = '', options?: EnqueueOptions) {
      const jobs = await weir.enqueueMany(definition(name), new Array(count).fill(script), options);
      return jobs.map(({ id }) => id);
    },
    /** Lets the handlers that wait for this gate go on. */
    open: (gate: string) => writeFileSync(join(folder, `gate-${gate}`), ''),
    shut: (gate: string) => rmSync(join(folder, `gate-${gate}`)),
    /** Lets the handlers that are in `untilTurn` now go on. */
    turn: () => appendFileSync(join(folder, 'turns'), '.'),
    /** When processes tried to load the config while the gate `brokenConfig` was open. */
    failedLoads: () => readLines(trace).flatMap(({ event, at }) => (event === 'load' ? [at] : [])),
    runs(...ids: string[]) {
      const wanted = new Set(ids);
      return readRuns(trace).filter((run) => ids.length === 0 || wanted.has(run.id));
    },
    /** The runs that have started and not ended. */
    running: (...ids: string[]) => app.runs(...ids).filter((run) => run.endedAt === undefined),
    hookCalls: () => readLines(trace).filter(({ event }) => event === 'hook'),
    /** Waits for a job's nth run to start. */
    async started(id: string, nth = 1) {
      await expect.poll(() => app.runs(id).length, { timeout: 40_000 }).toBeGreaterThanOrEqual(nth);
      return app.runs(id)[nth - 1]!;
    },
    /** Waits for a job to be in a state, and returns it with the outcomes of its runs. */
    async reaches(id: string, state: JobState) {
      const get = async () => (await weir.jobs.get(id))!;
      let job = await get();
      const latest = async () => {
        job = await get();
        return job.state;
      };
      await expect.poll(latest, { timeout: 40_000 }).toBe(state);
      return { ...job, outcomes: job.attempts.map(({ outcome }) => outcome) };
    },
    /** Waits until no job is scheduled, waiting or running, and counts the finished ones by state. */
    async drained(): Promise<Record<string, number>> {
      const unfinished = async () =>
        (await sql`select (select count(*) from weir.jobs) - (select count(*) from weir.finished) as n`)[0]!
          .n;
      await expect.poll(unfinished, { timeout: 90_000, interval: 100 }).toBe('0');
      const rows = await sql`select state, count(*)::integer from weir.finished group by state`;
      return Object.fromEntries(rows.map(({ state, count }) => [state, count]));
    },
    /** What the overview says needs an operator's attention. */
    attention: async () =>
      (await perform(operations.overview.get, { sql, actor: { name: 'test', role: 'viewer' } }, {}))
        .attention,
    /** The workers that take jobs now. */
    workers: () => sql<{ id: string; pid: number; pool: string; concurrency: number }[]>`
      select id, pid, pool, concurrency from weir.live_workers order by id`,
    async staffed(count: number) {
      await expect.poll(async () => (await app.workers()).length, { timeout: 40_000 }).toBe(count);
      return app.workers();
    },
  };
  return app;
}

export type App = Awaited<ReturnType<typeof createApp>>;

function processesInGroup(group: number): number[] {
  return execFileSync('ps', ['-A', '-o', 'pid=,pgid=,stat='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, pgid, state]) => Number(pgid) === group && !state!.startsWith('Z'))
    .map(([pid]) => Number(pid));
}
