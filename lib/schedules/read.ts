import type { Fragment } from 'postgres';
import type { Queryable } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import { locatedJobs } from '../jobs/summary.ts';
import { type Cursor, firstOwed, graceMs, ticksAfter } from './cron.ts';
import { describeCron } from './describe-cron.ts';
import type { ScheduleOutline, ScheduleStatus, Tick } from './types.ts';

const shownRuns = 5;

interface Row extends Cursor, ScheduleOutline {
  name: string;
  now: Date;
  pauseNote: string | null;
  lastTickId: string | null;
  missedLately: number;
}

/** The schedules in force that meet a condition, by name. */
export async function readSchedules(
  sql: Queryable,
  where: Fragment,
  limit: number,
): Promise<ScheduleStatus[]> {
  const rows = await sql<Row[]>`
    select name, cron, timezone, kind, target, overlap, since, next_at, paused, paused_until, pause_note, now(),
      history.*
    from (select * from weir.schedules where removed_at is null and ${where} order by name limit ${limit}) s, lateral (
      select max(id) as last_tick_id,
        coalesce(sum(missed) filter (where scheduled_for > now() - interval '7 days'), 0)::int as missed_lately
      from weir.schedule_ticks where schedule = s.name) history
    order by name`;
  const lastIds = rows.flatMap(({ lastTickId }) => lastTickId ?? []);
  const ticks = await readTicks(sql, sql`id = any (${lastIds}::bigint[])`, limit);
  const tickOf = new Map<string | null, Tick>(ticks.map((tick) => [tick.id, tick]));
  return rows.map((row) => statusOf(row, tickOf.get(row.lastTickId) ?? null));
}

/** One schedule that is in force. */
export async function readSchedule(sql: Queryable, name: string): Promise<ScheduleStatus> {
  const [status] = await readSchedules(sql, sql`name = ${name}`, 1);
  if (status) return status;
  throw new WeirError(
    'not_found',
    `No schedule is named "${name}". Check the name; a schedule appears once a worker has started with a config that has it.`,
  );
}

/** The ticks that meet a condition, newest first, each with the state of what it started. */
export async function readTicks(sql: Queryable, where: Fragment, limit: number): Promise<Tick[]> {
  const ticks = await sql<Tick[]>`
    select id, scheduled_for, recorded_at, outcome, requested_by, missed, first_missed_at, job_id, run_id, error,
      (select status from weir.runs where runs.id = run_id) as state
    from weir.schedule_ticks where ${where} order by id desc limit ${limit}`;
  const jobIds = ticks.flatMap(({ jobId }) => jobId ?? []);
  const jobs = await sql<Pick<Tick, 'id' | 'state'>[]>`select id, state from ${locatedJobs(sql, jobIds)} j`;
  const stateOf = new Map<string | null, Tick['state']>(jobs.map(({ id, state }) => [id, state]));
  return ticks.map((tick) => ({ ...tick, state: stateOf.get(tick.jobId) ?? tick.state }));
}

function statusOf(row: Row, lastTick: Tick | null): ScheduleStatus {
  const { name, cron, timezone, kind, target, overlap, now, missedLately } = row;
  const paused = row.paused && (row.pausedUntil === null || row.pausedUntil > now);
  const owed = firstOwed(row);
  const runsFrom = paused ? row.pausedUntil : now;
  return {
    name,
    cron,
    description: describeCron(cron),
    timezone,
    kind,
    target,
    overlap,
    paused,
    pausedUntil: paused ? row.pausedUntil : null,
    pauseNote: paused ? row.pauseNote : null,
    nextRuns: runsFrom ? ticksAfter(row, runsFrom, shownRuns) : [],
    overdueSince: owed && now.getTime() - owed.getTime() > graceMs ? owed : null,
    lastTick,
    missedLately,
  };
}
