import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { clientOn } from '../../lib/client/index.ts';
import type { Config } from '../../lib/config/define.ts';
import { connect } from '../../lib/db/connect.ts';
import { createRecorder } from '../../lib/metrics/recorder.ts';
import { connectionsFor } from '../../lib/pools/connections.ts';
import { monotonicMs } from '../../lib/workers/clock.ts';
import { type Lease, registerWorker, retireWorker } from '../../lib/workers/leases.ts';
import { adoptRelease, storeRelease } from '../../lib/workers/releases.ts';
import { Admission, type ProcessLimits } from '../admission/admission.ts';
import { log } from '../log.ts';
import { repeat } from '../repeat.ts';
import { RunDesk } from '../runs/desk.ts';
import { startScheduler } from '../scheduler.ts';
import { type Effects, openEffects } from './effects.ts';
import type { GuardData } from './guard.ts';
import { handlersOf } from './handlers.ts';
import { type Pacer, Runner } from './runner.ts';
import { tickMs } from './timing.ts';
import { Vitals } from './vitals.ts';

export interface SessionOptions {
  databaseUrl: string;
  pool: string;
  queues: string[];
  concurrency: number;
  pacer?: Pacer;
  /** These four are given only in a supervised process. */
  poolHostId?: string;
  limits?: ProcessLimits;
  firstFor?: string[];
  /** The supervisor renews the lease from this call on. Without one, the guard renews it. Claims wait for it. */
  handOver?: (lease: Lease) => Promise<void>;
}

export interface Session {
  runner: Runner;
  releaseId: string;
  /** Resolves when the runner has ended and everything is closed. */
  closed: Promise<void>;
  /** Stops keeping the process alive. Handlers that are still running keep their lease for as long as it lives. */
  unref(): void;
}

/** Registers a worker and sets it to work, with its connections, its guard thread and its metrics. */
export async function openSession(config: Config, options: SessionOptions): Promise<Session> {
  const { databaseUrl, pool, queues, concurrency, poolHostId, limits, firstFor, handOver } = options;
  const { leaseMs, maxResultBytes } = config;
  // Exchanges have connections of their own, so that handlers' queries never hold them up. It is the runner and
  // its guard that keep the process alive.
  const sql = connect(databaseUrl, {
    maxConnections: connectionsFor.exchanges,
    deadlineSeconds: 10,
    unref: true,
  });
  const shared = connect(databaseUrl, { maxConnections: connectionsFor.handlers, unref: true });
  const disconnect = () => Promise.all([sql.end({ timeout: 1 }), shared.end({ timeout: 1 })]);
  const handlers = handlersOf(config);
  const weir = clientOn(shared, config);

  const admission = new Admission([...handlers.values()], config.systemMemory, limits, firstFor);

  const vitals = new Vitals(concurrency);
  const workerData: GuardData = { buffer: vitals.buffer, leaseMs, renewAt: handOver ? null : databaseUrl };
  const guard = new Worker(createRequire(import.meta.url).resolve('#guard'), {
    workerData,
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 1 },
  });
  const watching = once(guard, 'message');
  // If it fails to start, that is thrown where this is awaited.
  watching.catch(() => {});

  let lease: Lease;
  let releaseId: string;
  let effects: Effects;
  try {
    await admission.footprints.sync(sql);
    releaseId = await storeRelease(sql, config);
    lease = await registerWorker(
      sql,
      { pool, poolHostId, releaseId, concurrency, queues, handlers: [...handlers.keys()] },
      leaseMs,
    );
    effects = await openEffects(shared, lease.workerId, weir);
    await adoptRelease(sql);
    // Its pool must know from the start which jobs another worker like it would not take either.
    admission.appetite(() => [], true, monotonicMs());
    await admission.publish(sql, lease.workerId);
  } catch (error) {
    await Promise.all([guard.terminate(), disconnect()]);
    throw error;
  }
  const { workerId } = lease;

  vitals.validUntil = lease.validUntil;
  guard.postMessage(workerId);
  // Without a supervisor the guard only renews the lease, so the first claims need not wait for it.
  if (handOver) {
    vitals.followPromises();
    await Promise.all([watching, handOver(lease)]);
  }

  const recorder = createRecorder(shared);
  const flushFailed = (error: unknown) =>
    log.debug({ error }, 'Could not store metrics; keeping them for later');
  const flush = () => Promise.all([recorder.flush(), admission.footprints.sync(shared)]);
  // While the worker rests, these ride on its ticks and have no timers of their own.
  const pause = (ms: number) => () => (vitals.resting ? Number.POSITIVE_INFINITY : ms);
  const loops = [
    repeat(pause(1000), flush, flushFailed),
    repeat(pause(2 * tickMs), () => admission.publish(shared, workerId), flushFailed),
  ];
  const stopFlushing = () =>
    Promise.all(loops.map((loop) => loop.stop())).then(() => flush().catch(flushFailed));
  const runner = new Runner({
    sql,
    workerId,
    handlers,
    concurrency,
    leaseMs,
    vitals,
    admission,
    recorder,
    weir,
    effects,
    runs: new RunDesk(shared, weir, config),
    maxResultBytes,
    pacer: options.pacer,
  });

  for (const loop of loops) runner.on('stirred', loop.wake);
  if (!handOver) runner.on('hindered', () => runner.waiveAlone());

  // Whoever paces a worker also decides when its schedules fire.
  const schedules = options.pacer ? {} : config.schedules;
  const scheduler = startScheduler({ sql: shared, weir, schedules, releaseId }, () => runner.covered);
  runner.on('schedules', scheduler.wake).once('draining', scheduler.stop);

  const closed = once(runner, 'ended').then(async () => {
    // The lease ends last, because a supervised process that has none is killed.
    const farewell = Promise.all([stopFlushing(), scheduler.stop().then(weir.close)])
      .then(() => retireWorker(sql, workerId))
      .catch((error: unknown) => log.warn({ error }, 'Could not end the lease; it runs out by itself'));
    await Promise.race([farewell, once(AbortSignal.timeout(leaseMs / 3), 'abort')]);
    await Promise.all([guard.terminate(), disconnect()]);
  });
  const unref = () => {
    runner.unref();
    guard.unref();
    void stopFlushing();
  };
  // A session that loses its lease at once ends its guard, which then never answers.
  await Promise.race([watching, closed]).catch((error: unknown) => {
    runner.drain(0);
    throw error;
  });
  return { runner, releaseId, closed, unref };
}
