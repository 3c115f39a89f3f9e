import { once } from 'node:events';
import { clientOn } from '../../lib/client/index.ts';
import type { Config } from '../../lib/config/define.ts';
import type { Sql } from '../../lib/db/connect.ts';
import { fireSchedules } from '../../lib/schedules/fire.ts';
import { maintenanceTasks } from '../maintenance/tasks.ts';
import { openSession, type Session } from '../runner/session.ts';
import { Shift } from './shift.ts';

/** Maintenance that only serves operators. */
const skippedTasks = new Set(['analyze', 'gauges', 'pools', 'rollups', 'sizes', 'vacuum']);

/** A real worker that starts jobs only during a shift. */
export class TestWorker {
  private shift = new Shift(0);
  private session!: Session;

  private constructor(
    private readonly config: Config,
    private readonly sql: Sql,
  ) {}

  static async start(
    config: Config,
    sql: Sql,
    databaseUrl: string,
    concurrency: number,
  ): Promise<TestWorker> {
    const worker = new TestWorker(config, sql);
    // What else the machine is doing must not decide a test, and nobody must be paged by one.
    worker.session = await openSession(
      { ...config, systemMemory: false, alerts: { ...config.alerts, channels: [] } },
      {
        databaseUrl,
        pool: 'test',
        queues: ['*'],
        concurrency,
        pacer: {
          ration: (appetite, handlers) => worker.shift.ration(appetite, handlers),
          claimed: (job) => worker.shift.held.add(job),
          reported: (report, job) => worker.shift.note(report, job),
        },
      },
    );
    return worker;
  }

  /** Works until the shift allows nothing more that can start. Rejects if `signal` is aborted first. */
  async work(shift: Shift, signal: AbortSignal): Promise<void> {
    this.shift = shift;
    try {
      for (let reports = -1; reports !== shift.reports;) {
        reports = shift.reports;
        await this.maintain();
        // The first answer may be to a request that was made before the last change; the second cannot be.
        await this.idle(signal);
        await this.idle(signal);
      }
    } finally {
      this.shift = new Shift(0);
    }
  }

  /** Fires the schedules that are due, and does each maintenance task whether or not its interval has passed. */
  private async maintain(): Promise<void> {
    const { sql, config, session } = this;
    await fireSchedules({
      sql,
      weir: clientOn(sql, config),
      schedules: config.schedules,
      releaseId: session.releaseId,
    });
    for (const [name, { pass }] of Object.entries(maintenanceTasks(this.config.leaseMs))) {
      if (!skippedTasks.has(name)) while ((await pass(this.sql)) === true);
    }
  }

  /** Aborts whatever is still running, and does not wait for a handler that ignores that. */
  async stop(): Promise<void> {
    const { runner, closed, unref } = this.session;
    runner.drain(0);
    await Promise.race([closed, once(runner, 'onlyStuck').then(unref)]);
  }

  private async idle(signal: AbortSignal): Promise<void> {
    const { runner } = this.session;
    runner.notify('work');
    await once(runner, 'idle', { signal });
  }
}
