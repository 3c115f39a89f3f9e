import { expect, onTestFinished } from 'vitest';
import { type ConfigOptions, createClient, defineConfig, type RunStatus } from '../../lib/index.ts';
import { startWorker } from '../../worker/index.ts';
import { createTestDatabase } from './database.ts';

/** A database, a client and, unless `idle`, a worker in this process for these definitions. */
export async function createRunApp(options: ConfigOptions, { idle = false, concurrency = 10 } = {}) {
  const { sql, url, drop } = await createTestDatabase();
  const weir = createClient({ databaseUrl: url });
  const workers: { stop(): Promise<void> }[] = [];
  onTestFinished(async () => {
    await Promise.all(workers.map((worker) => worker.stop()));
    await weir.close();
    await drop();
  });

  async function work(release = options) {
    const config = defineConfig({ shutdownGrace: 100, systemMemory: false, ...release });
    const worker = await startWorker(config, { databaseUrl: url, concurrency });
    workers.push(worker);
    return worker;
  }

  async function until<Run extends { status: RunStatus }>(get: () => Promise<Run | null>, status: RunStatus) {
    let run = null as Run | null;
    const latest = async () => {
      run = await get();
      return run?.status === status ? status : run;
    };
    await expect.poll(latest, { interval: 20 }).toBe(status);
    return run!;
  }

  return {
    sql,
    url,
    weir,
    work,
    worker: idle ? undefined : await work(),
    /** Waits for a workflow run, or a machine, to have a status. */
    reaches: (id: string, status: RunStatus) => until(() => weir.workflows.get(id), status),
    machineReaches: (id: string, status: RunStatus) => until(() => weir.machines.get(id), status),
    /** Waits until no job is waiting or running, so that whatever was going to happen has. */
    async quiet() {
      const busy = () => sql`select job_id from weir.ready union all select job_id from weir.held`;
      await expect.poll(async () => [...(await busy())], { interval: 20 }).toEqual([]);
    },
    /** A run's history as `step outcome`, or `kind step outcome` for the kinds that are not steps. */
    async history(id: string, kind: 'workflows' | 'machines' = 'workflows') {
      const { items } = await weir[kind].transitions(id, { limit: 1000 });
      const special = ['rejected', 'compensate', 'rewind'];
      return items.map(({ kind, step, outcome }) =>
        [special.includes(kind) ? kind : [], step, outcome ?? 'open'].flat().join(' '),
      );
    },
  };
}

/** A promise that a test lets handlers past. It also lets them go when they are aborted. */
export function createGate() {
  const { promise: opened, resolve: open } = Promise.withResolvers<void>();
  const pass = (signal: AbortSignal) =>
    new Promise<void>((resolve) => {
      void opened.then(resolve);
      signal.addEventListener('abort', () => resolve());
    });
  return { open, pass };
}
