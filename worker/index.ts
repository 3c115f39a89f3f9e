import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { type Config, poolFields } from '../lib/config/define.ts';
import { optionsObject, validate } from '../lib/config/validate.ts';
import { resolveDatabaseUrl } from '../lib/db/url.ts';
import { inProcessPool } from '../lib/pools/records.ts';
import { connectMigrated } from './connect-migrated.ts';
import { listen } from './listen.ts';
import { log } from './log.ts';
import { startMaintenance } from './maintenance/loop.ts';
import { openSession, type Session, type SessionOptions } from './runner/session.ts';

export interface WorkerOptions {
  /** Default `DATABASE_URL`. */
  databaseUrl?: string;
  /** Names or patterns such as `mail:*`. Default every queue. */
  queues?: string[];
  /** How many jobs run at once. Default 10. */
  concurrency?: number;
}

export interface Worker {
  /** Takes no more jobs, gives running ones `shutdownGrace` to finish, and aborts and requeues the rest. */
  stop(): Promise<void>;
}

const optionsSchema = optionsObject({
  databaseUrl: z.string().optional(),
  queues: poolFields.queues,
  concurrency: poolFields.concurrency,
});

/**
 * Runs one worker, with maintenance, inside this process. Await the result to know that it has started, or why
 * it could not. It can abort a handler but not kill one; `weir work` can.
 */
export function startWorker(config: Config, options: WorkerOptions = {}): Promise<Worker> & Worker {
  const started = start(config, options);
  return Object.assign(started, { stop: async () => (await started).stop() });
}

async function start(config: Config, options: WorkerOptions): Promise<Worker> {
  const { databaseUrl, ...checked } = validate(optionsSchema, options, 'startWorker');
  const settings: SessionOptions = {
    ...checked,
    databaseUrl: resolveDatabaseUrl(databaseUrl),
    pool: inProcessPool,
  };
  const sql = await connectMigrated(settings.databaseUrl);
  let session: Session;
  try {
    session = await openSession(config, settings);
  } catch (error) {
    await sql.end({ timeout: 1 });
    throw error;
  }
  const maintenance = startMaintenance(sql, config.leaseMs);
  const listening = listen(settings.databaseUrl, (topic) => session.runner.notify(topic));

  let stopped: Promise<void> | undefined;
  // A session ends by itself only when its lease is lost, and the next one needs a lease of its own.
  const working = (async () => {
    await spent(session);
    while (!stopped) {
      try {
        session = await openSession(config, settings);
      } catch (error) {
        log.warn({ error }, 'The worker lost its lease and cannot get a new one yet');
        await sleep(1000);
        continue;
      }
      if (stopped) session.runner.drain(config.shutdownGraceMs);
      await spent(session);
    }
  })();

  const stop = async (): Promise<void> => {
    const maintenanceStopped = maintenance.stop();
    session.runner.drain(config.shutdownGraceMs);
    await working;
    await Promise.all([listening.stop(), sql.end({ timeout: 1 }), maintenanceStopped]);
  };
  return {
    stop() {
      stopped ??= stop();
      return stopped;
    },
  };
}

/** Waits until a session has closed, or only handlers that ignore their aborts are left, which nothing can end. */
async function spent(session: Session): Promise<void> {
  await Promise.race([session.closed, once(session.runner, 'onlyStuck').then(session.unref)]);
}
