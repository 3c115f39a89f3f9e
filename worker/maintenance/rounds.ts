import type { Fragment } from 'postgres';
import type { Sql } from '../../lib/db/connect.ts';
import { recordError } from '../../lib/jobs/record-error.ts';

/** A round ends a little early, so that the winner's own next offer is never a moment too soon. */
export const roundShare = 0.9;

/** An offer to do one round of a task. */
export interface Offer {
  name: string;
  everyMs: number;
  /** A round in which this condition is false has nothing to do, and succeeds as it is won. */
  hasWork: Fragment;
}

/**
 * Wins the rounds that are due, and names those that have work. The offers must be in order of name, as rows are
 * locked everywhere here, so that hosts cannot deadlock.
 */
export async function winRounds(sql: Sql, offers: Offer[]): Promise<string[]> {
  const rows = offers
    .map(({ name, everyMs, hasWork }) => sql`(${name}::text, ${Math.ceil(everyMs)}::integer, ${hasWork})`)
    .reduce((list, row) => sql`${list}, ${row}`);
  const won = await sql<{ task: string }[]>`
    with offer (task, every_ms, has_work) as materialized (values ${rows}), won as (
      insert into weir.maintenance (task, every_ms, due_at, succeeded_at)
      select task, every_ms, now() + every_ms * ${roundShare}::float8 * interval '1 millisecond',
        case when not has_work then now() end
      from offer
      on conflict (task) do update set due_at = excluded.due_at, every_ms = excluded.every_ms,
        succeeded_at = coalesce(excluded.succeeded_at, maintenance.succeeded_at)
      where maintenance.due_at <= now()
      returning task
    )
    select task from won join offer using (task) where has_work`;
  return won.map(({ task }) => task);
}

/** Notes that these tasks have just succeeded. */
export async function recordSuccesses(sql: Sql, names: string[]): Promise<void> {
  await sql`
    update weir.maintenance set succeeded_at = now() where task in (
      select task from weir.maintenance where task = any (${names}::text[]) order by task collate "C" for update)`;
}

/** Notes why a task has just failed. */
export async function recordFailure(sql: Sql, name: string, error: unknown): Promise<void> {
  await sql`
    update weir.maintenance set failed_at = now(), error = left(${recordError(error).message}, 300)
    where task = ${name}`;
}

/** Deletes the tasks that only an earlier release had, which would look stalled for ever. */
export async function forgetTasks(sql: Sql, current: string[]): Promise<void> {
  await sql`
    delete from weir.maintenance where task in (
      select task from weir.maintenance
      where task <> all (${current}::text[]) and due_at < now() - interval '1 minute' for update skip locked)`;
}
