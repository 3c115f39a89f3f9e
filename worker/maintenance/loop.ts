import { alertPassMs, forgetAlerts, passAlerts } from '../../lib/alerts/pass.ts';
import type { Sql } from '../../lib/db/connect.ts';
import { monotonicMs } from '../../lib/workers/clock.ts';
import { log } from '../log.ts';
import { repeat, type Stoppable } from '../repeat.ts';
import { forgetTasks, recordFailure, recordSuccesses, roundShare, winRounds } from './rounds.ts';
import { maintenanceTasks, type Task } from './tasks.ts';

/** A task is offered up to this part of its interval early, so that it shares a statement with others. */
const earlyShare = 0.05;

/** A host takes `hasWork` at its word for this long after its own last pass. What cannot be urgent waits so long. */
const longestSkipMs = 300_000;

/** The passes that end within this time of one another are recorded together. */
const gatherMs = 250;

/** The one task that dashboards offer to do too. */
export const alertTasks: Record<string, Task> = { alerts: { everyMs: alertPassMs, pass: passAlerts } };

/** Offers to do every maintenance task. */
export function startMaintenance(sql: Sql, leaseMs: number): Stoppable {
  const forget: Task = {
    everyMs: 60_000,
    pass: () => forgetAlerts(sql).then(() => forgetTasks(sql, Object.keys(tasks))),
  };
  const tasks = { ...maintenanceTasks(leaseMs), ...alertTasks, forget };
  return offerTasks(sql, tasks);
}

/** A task, as it stands on this host. */
interface Duty extends Task {
  name: string;
  offeredAt: number;
  /** Until when `hasWork` may spare it a pass. */
  skipsUntil: number;
  working?: Promise<void>;
}

/**
 * Offers to do each task at its interval, all that are due in one statement. There is no leader: any host may win
 * a round. Passes run side by side, so a slow one holds up no other.
 */
export function offerTasks(sql: Sql, tasks: Record<string, Task>): Stoppable {
  const duties = Object.keys(tasks)
    .sort()
    .map((name): Duty => ({ ...(tasks[name] as Task), name, offeredAt: -Infinity, skipsUntil: 0 }));
  const succeeded = new Set<string>();
  let gathering: NodeJS.Timeout | undefined;
  let stopped = false;

  const warn = (error: unknown, task?: string) =>
    stopped || log.warn({ task, error }, 'Maintenance failed; the next round carries on');

  async function record(): Promise<void> {
    const names = [...succeeded];
    succeeded.clear();
    clearTimeout(gathering);
    gathering = undefined;
    if (names.length > 0) await recordSuccesses(sql, names).catch(warn);
  }

  async function work(duty: Duty): Promise<void> {
    const endsAt = monotonicMs() + duty.everyMs * roundShare;
    try {
      while ((await duty.pass(sql)) === true && !stopped && monotonicMs() < endsAt);
      duty.skipsUntil = monotonicMs() + longestSkipMs;
      succeeded.add(duty.name);
      gathering ??= setTimeout(record, gatherMs);
    } catch (error) {
      duty.skipsUntil = 0;
      succeeded.delete(duty.name);
      warn(error, duty.name);
      // If the database is what failed, only the log can say so.
      if (!stopped) await recordFailure(sql, duty.name, error).catch(() => {});
    }
  }

  async function offer(): Promise<void> {
    const now = monotonicMs();
    const due = duties.filter((duty) => now - duty.offeredAt >= duty.everyMs * (1 - earlyShare));
    const offers = due
      .filter((duty) => !duty.working)
      .map(({ name, everyMs, hasWork, skipsUntil }) => ({
        name,
        everyMs,
        hasWork: hasWork && now < skipsUntil ? hasWork(sql) : sql`true`,
      }));
    try {
      const won = offers.length > 0 ? await winRounds(sql, offers) : [];
      for (const duty of due.filter(({ name }) => won.includes(name)))
        duty.working = work(duty).finally(() => (duty.working = undefined));
    } catch (error) {
      // One task's condition may be what failed, and that must not stop the others.
      for (const duty of due) duty.skipsUntil = 0;
      throw error;
    } finally {
      const offeredAt = monotonicMs();
      for (const duty of due) duty.offeredAt = offeredAt;
    }
  }

  const untilDue = () => Math.min(...duties.map((duty) => duty.offeredAt + duty.everyMs)) - monotonicMs();
  const loop = repeat(untilDue, offer, warn);
  return {
    async stop() {
      stopped = true;
      await loop.stop();
      await Promise.all(duties.map((duty) => duty.working));
      await record();
    },
  };
}
