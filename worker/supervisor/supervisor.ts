import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { passAlerts } from '../../lib/alerts/pass.ts';
import type { Config } from '../../lib/config/define.ts';
import { WeirError } from '../../lib/errors.ts';
import { monotonicMs } from '../../lib/workers/clock.ts';
import { connectMigrated } from '../connect-migrated.ts';
import { keepLeases } from '../keep-leases.ts';
import { listen } from '../listen.ts';
import { log } from '../log.ts';
import { startMaintenance } from '../maintenance/loop.ts';
import type { Stoppable } from '../repeat.ts';
import type { ChosenPool } from './choose-pools.ts';
import { Crew } from './crew.ts';
import { Pool } from './pool.ts';
import { releaseWorker } from './release-worker.ts';

/** After the grace, aborted handlers get this long to end. With the default, that fits in the usual 30 s. */
const lastCallMs = 2000;

/** How long a silent database is then waited for. Leases that could not be ended run out by themselves. */
const lastReleaseMs = 2000;

/** How long a `once` run waits, as it ends, for its alerts to be delivered. */
const lastAlertsMs = 15_000;

/** A run that is meant to end gives up after this many workers in a row could not start. */
const mostFailedStarts = 4;

export interface SupervisorOptions {
  configPath: string;
  databaseUrl: string;
  pools: Record<string, ChosenPool>;
  /** End when there is nothing left to start, or at the latest after `maxTimeMs`. */
  once?: { maxTimeMs: number | null };
}

export interface Supervisor extends Stoppable {
  /** Settles when a `once` run should be stopped. */
  finished: Promise<void>;
  /** Whether it is taking jobs: each pool has a worker, and the database answers. */
  isReady(): Promise<boolean>;
}

/** Runs each pool as worker processes, keeps their leases, and does maintenance. */
export async function startSupervisor(config: Config, options: SupervisorOptions): Promise<Supervisor> {
  const { configPath, databaseUrl, once } = options;
  const { leaseMs } = config;
  const endsAt = typeof once?.maxTimeMs === 'number' ? monotonicMs() + once.maxTimeMs : null;
  const sql = await connectMigrated(databaseUrl);
  const stopping = new AbortController();

  const pools = Object.entries(options.pools).map(([name, chosen]) => {
    const { queues, concurrency, memoryLimitBytes, idleGraceMs } = chosen.config;
    const id = randomUUID();
    const limits = { memoryLimitBytes, idleGraceMs, endsAt };
    const crew = new Crew(
      { configPath, databaseUrl, pool: name, poolHostId: id, queues, concurrency, leaseMs, limits },
      (worker, cause) => releaseWorker(worker, cause, { sql, config, stopping: stopping.signal }),
    );
    return new Pool(sql, config, { id, pool: name, queues }, chosen, crew);
  });
  const workers = () => pools.flatMap(({ crew }) => [...crew.processes]);

  const holders = () =>
    workers().flatMap((worker) =>
      worker.workerId ? [{ workerId: worker.workerId, noteRenewal: worker.noteRenewal.bind(worker) }] : [],
    );
  const leases = keepLeases(databaseUrl, leaseMs, holders, (error) =>
    log.warn({ error }, 'Could not renew leases'),
  );
  const maintenance = startMaintenance(sql, leaseMs);
  const listening = listen(databaseUrl, (topic) => {
    const isNews = topic !== 'poll';
    for (const worker of workers()) if (isNews || !worker.covered) worker.send({ type: 'notify', topic });
    if (isNews) for (const pool of pools) pool.notify();
  });

  let watching: NodeJS.Timeout | undefined;
  const finished = new Promise<void>((resolve, reject) => {
    if (!once) return;
    watching = setInterval(() => {
      const drained = pools.every((pool) => pool.idle) && !workers().some((worker) => worker.leaving);
      if (drained || monotonicMs() >= (endsAt ?? Number.POSITIVE_INFINITY)) resolve();
    }, 50);
    for (const { crew } of pools) {
      crew.on(
        'startFailed',
        (message, inARow) => inARow >= mostFailedStarts && reject(new WeirError('unavailable', message)),
      );
    }
  });

  return {
    finished,
    async isReady() {
      if (stopping.signal.aborted || pools.some(({ crew }) => crew.started.length === 0)) return false;
      return sql`select`.then(
        () => true,
        () => false,
      );
    },
    async stop() {
      stopping.abort();
      clearInterval(watching);
      log.info('Stopping; running jobs may finish first');
      const maintenanceStopped = maintenance.stop();
      const closed = Promise.all(pools.map((pool) => pool.close())).catch(() => {});
      const killAfterMs = config.shutdownGraceMs + lastCallMs;
      await Promise.race([
        Promise.all(pools.map(({ crew }) => crew.stop(killAfterMs))),
        sleep(killAfterMs + lastReleaseMs, undefined, { ref: false }),
      ]);
      await Promise.race([closed, new Promise((resolve) => setTimeout(resolve, 1000))]);
      if (once) {
        // A run that ends by itself may have no dashboard beside it to tell of its failures.
        const told = maintenanceStopped
          .then(() => passAlerts(sql))
          .catch((error: unknown) => log.warn({ error }, 'Could not check for alerts'));
        await Promise.race([told, sleep(lastAlertsMs, undefined, { ref: false })]);
      }
      await Promise.all([
        leases.stop(),
        listening.stop(),
        sql.end({ timeout: 1 }),
        maintenanceStopped,
        closed,
      ]);
    },
  };
}
