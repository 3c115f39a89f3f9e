import { expect, onTestFinished } from 'vitest';
import { createClient } from '../../lib/client/index.ts';
import { type ConfigOptions, defineConfig } from '../../lib/config/define.ts';
import type { JobState } from '../../lib/jobs/types.ts';
import { operations } from '../../lib/operations/index.ts';
import { type Operation, perform, type ResultOf, type Role } from '../../lib/operations/operation.ts';
import { startWorker, type WorkerOptions } from '../../worker/index.ts';
import { createTestDatabase } from './database.ts';

/** A database, a client and in-process workers for one test of the operations, all gone when it ends. */
export async function setUpOperations() {
  const { url, sql, drop } = await createTestDatabase();
  const weir = createClient({ databaseUrl: url });
  const stops: (() => Promise<void>)[] = [];
  const { promise: released, resolve: release } = Promise.withResolvers<void>();
  onTestFinished(async () => {
    release();
    await Promise.all(stops.map((stop) => stop()));
    await weir.close();
    await drop();
  });

  const as =
    (role: Role, name = `the ${role}`) =>
    <Op extends Operation>(operation: Op, input: unknown = {}) =>
      perform(operation, { sql, actor: { name, role } }, input) as Promise<ResultOf<Op>>;
  const call = as('admin');

  return {
    sql,
    url,
    weir,
    as,
    /** Performs an operation as an admin. */
    call,
    /** A handler that runs until `release` is called. */
    hold: () => released,
    release,
    async work(config: ConfigOptions, options: WorkerOptions = {}) {
      const worker = await startWorker(defineConfig(config), { ...options, databaseUrl: url });
      stops.push(worker.stop);
      return worker;
    },
    /** Waits until these states have these counts. */
    counted: (counts: Partial<Record<JobState, number>>) =>
      expect.poll(() => call(operations.jobs.counts)).toMatchObject(counts),
  };
}
