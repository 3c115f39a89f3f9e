import type { TransactionSql } from 'postgres';
import type { Client } from '../client/types.ts';
import type { Queryable, Sql } from '../db/connect.ts';
import { databaseFailure } from '../db/failures.ts';
import { recordError } from '../jobs/record-error.ts';
import { onlyRow } from '../operations/snapshot.ts';
import type { Schedule } from './config.ts';
import { type Cursor, type Owed, owedAt, ticksAfter } from './cron.ts';
import { inputFor, inputTimeoutMs, startTarget } from './start.ts';
import type { TickOutcome } from './types.ts';

/** A worker, as far as firing schedules goes. */
export interface Firer {
  sql: Sql;
  weir: Client;
  schedules: Record<string, Schedule>;
  /** Only the current release fires, so an input always comes from the code that the schedule was deployed with. */
  releaseId: string;
}

/** A due schedule that this worker has taken on. */
interface Taken extends Cursor {
  name: string;
  now: Date;
  /** An earlier run of it is unfinished. */
  busy: boolean;
  requestId: string | null;
  requestedAt: Date | null;
}

interface Result {
  outcome: TickOutcome;
  jobId?: string;
  runId?: string;
  error?: string;
}

/** Stores a result, or says that the run is no longer wanted, which rolls back what was started for it. */
type Store = (tx: TransactionSql, result: Result) => Promise<boolean>;

/** Long enough for the input function, after which a worker that died in it is not waited for. */
const takenForMs = inputTimeoutMs + 5000;

/** Fires every schedule that is due, and gives the milliseconds until the next one is, or null for never. */
export async function fireSchedules(firer: Firer): Promise<number | null> {
  const results = await Promise.allSettled(await startFiring(firer));
  for (const result of results) if (result.status === 'rejected') throw result.reason;
  return untilDue(firer);
}

/** Takes on the due schedules that no other worker has, and gives the firing of each. */
export async function startFiring(firer: Firer): Promise<Promise<void>[]> {
  const { sql, releaseId } = firer;
  const taken = await sql<Taken[]>`
    with taken as (
      update weir.schedules set firing_until = now() + ${takenForMs} * interval '1 millisecond'
      where name in (
        select name from weir.schedules
        where name in (select name from weir.due_schedules) and coalesce(firing_until < now(), true)
          and exists (select from weir.releases where id = ${releaseId} and current)
        for update skip locked)
      returning *)
    select name, cron, timezone, since, next_at, paused, paused_until, now(), request.id as request_id,
      request.scheduled_for as requested_at,
      overlap = 'skip' and exists (
        select from weir.schedule_ticks tick where schedule = taken.name and weir.tick_is_unfinished(tick)) as busy
    from taken left join weir.schedule_ticks request on request.schedule = taken.name and request.outcome = 'requested'`;
  return taken.map((schedule) =>
    fire(firer, schedule).finally(
      () => sql`update weir.schedules set firing_until = null where name = ${schedule.name}`,
    ),
  );
}

/** The milliseconds until this worker has a schedule to fire: 0 if it has one now, null if none is in sight. */
export async function untilDue({ sql, releaseId }: Firer): Promise<number | null> {
  const { inMs } = onlyRow(
    await sql<{ inMs: number | null }[]>`
      select date_part('epoch', min(greatest(
        firing_until, case when name in (select name from weir.due_schedules) then now() else next_at end
      )) - now()) * 1000 as in_ms
      from weir.schedules
      where removed_at is null and exists (select from weir.releases where id = ${releaseId} and current)`,
  );
  return inMs;
}

async function fire(firer: Firer, taken: Taken): Promise<void> {
  const schedule = firer.schedules[taken.name];
  if (!schedule) return;
  const { name, now, requestId, requestedAt } = taken;
  if (requestId && requestedAt) {
    // A tick that is due as well is left for the next pass, which sees this run when it checks for overlap.
    return run(firer, schedule, requestedAt, async (tx, { outcome, jobId, runId, error }) => {
      const { count } = await tx`
        update weir.schedule_ticks set outcome = ${outcome}, job_id = ${jobId ?? null}, run_id = ${runId ?? null},
          error = ${error ?? null}, recorded_at = now()
        where id = ${requestId} and outcome = 'requested'`;
      return count > 0;
    });
  }

  const { sql } = firer;
  const [nextAt = null] = ticksAfter(taken, now, 1);
  const advance = (on: Queryable, condition = on`true`) => on`
    update weir.schedules set next_at = ${nextAt}
    where (name, cron, timezone) = (${name}, ${taken.cron}, ${taken.timezone}) and removed_at is null
      and next_at is not distinct from ${taken.nextAt} and ${condition}`;
  const owed = owedAt(taken, now);
  if (!owed) return void (await advance(sql));

  const store: Store = async (tx, result) => {
    const { count } = await advance(
      tx,
      tx`not (paused and coalesce(paused_until >= ${owed.scheduledFor}, true))`,
    );
    return count > 0 && (await recordTick(tx, name, owed, result));
  };
  if (taken.busy) await commit(sql, store, async () => ({ outcome: 'skipped' }));
  else await run(firer, schedule, owed.scheduledFor, store);
  // A tick that a pause overtook, or that is on record already, stored nothing, and must not be owed for ever.
  await advance(sql);
}

async function recordTick(tx: TransactionSql, name: string, owed: Owed, result: Result): Promise<boolean> {
  const { count } = await tx`
    insert into weir.schedule_ticks (schedule, scheduled_for, missed, first_missed_at, outcome, job_id, run_id, error)
    values (${name}, ${owed.scheduledFor}, ${owed.missed}, ${owed.firstMissedAt}, ${result.outcome},
      ${result.jobId ?? null}, ${result.runId ?? null}, ${result.error ?? null})
    on conflict do nothing`;
  return count > 0;
}

async function run(
  { sql, weir }: Firer,
  schedule: Schedule,
  scheduledFor: Date,
  store: Store,
): Promise<void> {
  const fail = (thrown: unknown) =>
    commit(sql, store, async () => ({ outcome: 'failed', error: recordError(thrown).message }));
  let input: unknown;
  try {
    input = await inputFor(schedule, scheduledFor);
  } catch (thrown) {
    return fail(thrown);
  }
  try {
    await commit(sql, store, async (tx) => ({
      outcome: 'fired',
      ...(await startTarget(weir, schedule, input, tx)),
    }));
  } catch (thrown) {
    // An outage leaves the tick owed.
    if (databaseFailure(thrown)) throw thrown;
    await fail(thrown);
  }
}

/** The job or run, its entry in the history and the cursor's move commit together. */
async function commit(sql: Sql, store: Store, start: (tx: TransactionSql) => Promise<Result>): Promise<void> {
  await sql.begin(async (tx) => {
    // A frozen worker must not keep the schedule from the others.
    await tx`select set_config('idle_in_transaction_session_timeout', ${String(takenForMs)}, true)`;
    if (!(await store(tx, await start(tx)))) return tx.rollback();
  });
}
