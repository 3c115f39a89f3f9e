import { alertPassMs, forgetAlerts, passAlerts } from '../../lib/alerts/pass.ts';
import type { Sql } from '../../lib/db/connect.ts';
import { recordError } from '../../lib/jobs/record-error.ts';
import { monotonicMs } from '../../lib/workers/clock.ts';
import { log } from '../log.ts';
import { repeat, type Stoppable } from '../repeat.ts';
import { maintenanceTasks, type Task } from './tasks.ts';

/** The one task that dashboards offer to do too. */
export const alertTasks: Record<string, Task> = { alerts: { everyMs: alertPassMs, pass: passAlerts } };

/** Offers to do every maintenance task. */
export function startMaintenance(sql: Sql, leaseMs: number): Stoppable {
  const forget: Task = {
    everyMs: 60_000,
    async pass() {
      await forgetAlerts(sql);
      // A task that only an earlier release had would look stalled for ever.
      await sql`
        delete from weir.maintenance
        where task <> all (${Object.keys(tasks)}::text[]) and due_at < now() - interval '1 minute'`;
    },
  };
  const tasks = { ...maintenanceTasks(leaseMs), ...alertTasks, forget };
  return offerTasks(sql, tasks);
}

/** Offers to do each task at its interval. There is no leader: any host may win a round. */
export function offerTasks(sql: Sql, tasks: Record<string, Task>): Stoppable {
  let stopped = false;

  const round = async (name: string, { everyMs, pass }: Task): Promise<void> => {
    // A round ends a little early, so that the winner's own next offer is never a moment too soon.
    const roundMs = everyMs * 0.9;
    const won = await sql`
      insert into weir.maintenance (task, every_ms, due_at)
      values (${name}, ${Math.ceil(everyMs)}, now() + ${roundMs} * interval '1 millisecond')
      on conflict (task) do update set due_at = excluded.due_at, every_ms = excluded.every_ms
      where maintenance.due_at <= now()`;
    if (won.count === 0) return;
    const endsAt = monotonicMs() + roundMs;
    try {
      while ((await pass(sql)) === true && !stopped && monotonicMs() < endsAt);
    } catch (error) {
      const { message } = recordError(error);
      // If the database is what failed, only the log can say so.
      const record = sql`update weir.maintenance set failed_at = now(), error = left(${message}, 300) where task = ${name}`;
      if (!stopped) await record.catch(() => {});
      throw error;
    }
    await sql`update weir.maintenance set succeeded_at = now() where task = ${name}`;
  };

  const loops = Object.entries(tasks).map(([name, task]) =>
    repeat(
      task.everyMs,
      () => round(name, task),
      (error) => stopped || log.warn({ task: name, error }, 'Maintenance failed; the next round carries on'),
    ),
  );
  return {
    async stop() {
      stopped = true;
      await Promise.all(loops.map((loop) => loop.stop()));
    },
  };
}
