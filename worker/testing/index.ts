import { z } from 'zod';
import { createClient } from '../../lib/client/index.ts';
import { type Config, poolFields } from '../../lib/config/define.ts';
import { optionsObject, validate } from '../../lib/config/validate.ts';
import { connect } from '../../lib/db/connect.ts';
import { migrate } from '../../lib/db/migrate.ts';
import { WeirError } from '../../lib/errors.ts';
import type { AnyJob } from '../../lib/jobs/define.ts';
import { Clock } from './clock.ts';
import { createScratchDatabase } from './database.ts';
import { Driver } from './driver.ts';
import { TestWorker } from './test-worker.ts';
import type { TestWeir, TestWeirOptions } from './types.ts';

export type { TestAttempt } from './shift.ts';
export type { DrainOptions, TestWeir, TestWeirOptions } from './types.ts';

const optionsSchema = optionsObject({
  databaseUrl: z.string().optional(),
  concurrency: poolFields.concurrency,
});

/** Makes a client on a throw-away database, with a real worker that the test drives. Close it afterwards. */
export async function createTestWeir<C extends Config>(
  config: C,
  options: TestWeirOptions = {},
): Promise<TestWeir<C>> {
  if (typeof config?.leaseMs !== 'number') {
    throw new WeirError(
      'invalid',
      'createTestWeir takes what defineConfig returns: createTestWeir(defineConfig({ jobs })).',
    );
  }
  const { databaseUrl, concurrency } = validate(optionsSchema, options, 'createTestWeir');
  const { url, drop } = await createScratchDatabase(databaseUrl);
  const sql = connect(url, { maxConnections: 2 });
  const discard = () => sql.end({ timeout: 1 }).then(drop);

  const thrown = new Map<string, unknown>();
  const watched = { ...config, jobs: config.jobs.map((job) => keepingErrors(job, thrown)) };
  let clock: Clock;
  let worker: TestWorker;
  try {
    clock = await Clock.install(sql);
    await migrate(sql);
    await clock.spareLeases();
    worker = await TestWorker.start(watched, sql, url, concurrency);
  } catch (error) {
    await discard();
    throw error;
  }

  const client = createClient({ databaseUrl: url, maxInputSize: config.maxInputBytes });
  const driver = new Driver({ client, sql, clock, worker, jobs: config.jobs, thrown });
  let closed: Promise<void> | undefined;
  const close = () => {
    closed ??= Promise.all([driver.close(), client.close()])
      .then(() => worker.stop())
      .finally(discard);
    return closed;
  };
  const weir: TestWeir = {
    ...client,
    databaseUrl: url,
    run: (job, ...[input, options]) => driver.run(job, input, options),
    enqueued: driver.enqueued.bind(driver) as TestWeir['enqueued'],
    drain: (options) => driver.drain(options),
    advance: (duration) => driver.advance(duration),
    now: () => clock.now(),
    close,
    [Symbol.asyncDispose]: close,
  };
  return weir as TestWeir<C>;
}

/** The worker records only an error's text, and a test wants the error itself. */
function keepingErrors(job: AnyJob, thrown: Map<string, unknown>): AnyJob {
  return {
    ...job,
    async run(input, ctx) {
      try {
        return await job.run(input, ctx);
      } catch (error) {
        thrown.set(ctx.jobId, error);
        throw error;
      }
    },
  };
}
