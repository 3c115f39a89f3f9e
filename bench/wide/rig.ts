import { equal } from 'node:assert/strict';
import postgres from 'postgres';
import { type ConfigOptions, createClient, defineConfig, defineJob } from '../../dist/lib/index.js';
import { startWorker } from '../../dist/worker/index.js';
import type { Stop } from '../harness/launch.ts';
import { now, range, until } from '../harness/timing.ts';
import { type Payload, slots } from '../harness/workloads.ts';
import { openCounter } from '../systems/counter.ts';
import type { Stage, Timing } from './case.ts';

/** What a case works with. */
export type Rig = Awaited<ReturnType<typeof openRig>>;

/** This many inputs, numbered from 0. */
export const inputs = (count: number): Payload[] => range(count).map((n) => ({ n }));

/** Connects to a stage's database. */
export async function openRig({ name: stage, url }: Stage, tell: (timing: Timing) => void) {
  const weir = createClient({ databaseUrl: url });
  const sql = postgres(url, { max: 1, onnotice() {} });
  const count = await openCounter(url);
  const stops: Stop[] = [() => weir.close(), () => sql.end()];
  const defer = (stop: Stop) => void stops.unshift(stop);
  await weir.queues.list();
  let calls = 0;

  /** A job that counts its calls and then does `run`. */
  const define = (
    name: string,
    run?: Parameters<typeof defineJob<string, Payload>>[1]['run'],
    options = {},
  ) =>
    defineJob<string, Payload>(name, {
      ...options,
      async run(input, ctx) {
        calls++;
        return run?.(input, ctx);
      },
    });
  const job = define('wide');

  async function time<Result>(
    operation: string,
    items: number,
    work: () => Promise<Result>,
  ): Promise<Result> {
    tell({ stage, operation, items });
    const startedAt = now();
    const result = await work();
    tell({ stage, operation, items, ms: now() - startedAt });
    return result;
  }

  /** Starts a worker with 24 slots in this process. */
  async function work(config: Partial<ConfigOptions> = {}) {
    const worker = await startWorker(defineConfig({ jobs: [job], ...config }), {
      databaseUrl: url,
      concurrency: slots,
    });
    defer(worker.stop);
    return worker;
  }

  /** Times a new worker, from when it has started until `total` jobs have finished, and stops it. */
  async function drain(
    total: number,
    config?: Partial<ConfigOptions>,
    { runs = total, failed = 0, as = 'drain' } = {},
  ) {
    calls = 0;
    const worker = await work(config);
    await time(as, total, async () => {
      // Asking the database only at the end keeps the counting out of the cost.
      await until(() => calls >= runs, 2);
      await until(async () => (await count('weir.finished')) >= total, 2);
    });
    await worker.stop();
    equal(calls, runs, `handlers ran ${calls} times, not ${runs}`);
    equal(await count(`weir.finished where state <> 'completed'`), failed, 'the wrong number of jobs failed');
  }

  return {
    url,
    weir,
    sql,
    count,
    job,
    define,
    time,
    work,
    drain,
    defer,
    /** Times `times` calls, each after the last. */
    repeat: (operation: string, times: number, call: (n: number) => Promise<unknown>) =>
      time(operation, times, async () => {
        for (const n of range(times)) await call(n);
      }),
    /** Throws unless `from` has this many rows. */
    async expectRows(from: string, expected: number): Promise<void> {
      const found = await count(from);
      equal(found, expected, `${from} has ${found} rows, not ${expected}`);
    },
    async close(): Promise<void> {
      for (const stop of stops) await stop();
    },
  };
}
