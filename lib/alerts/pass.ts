import type { Queryable, Sql } from '../db/connect.ts';
import { readBacklog } from '../jobs/backlog.ts';
import { countByHandler } from '../jobs/counts.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { announce } from './announce.ts';
import { type Decision, decide } from './decide.ts';
import { deliverDue } from './deliver.ts';
import { findFailedJobs, findFailedRuns } from './find/failures.ts';
import { findHeldRuns } from './find/held-runs.ts';
import { findLongWaits } from './find/long-waits.ts';
import { findMissedSchedules } from './find/schedules.ts';
import { findStuck } from './find/stuck.ts';
import { findStalledTasks, findTransactions } from './find/upkeep.ts';
import { quietMs } from './kinds.ts';
import type { Scene, Sighting, Watched } from './sighting.ts';
import { readThresholds, type Thresholds } from './thresholds.ts';

/** How often workers and dashboards offer to make a pass. */
export const alertPassMs = 10_000;

const mostOfEachKind = 200;

/** A failure can commit this long after the time that it carries. */
const lateCommitMs = 60_000;

/** Opens and ends alerts, and sends what is due. Any number of processes may do so at once. */
export async function passAlerts(sql: Sql): Promise<void> {
  try {
    await checkForAlerts(sql);
  } finally {
    await deliverDue(sql);
  }
}

async function checkForAlerts(sql: Sql): Promise<void> {
  const { passes, now, decision } = await readBacklog(sql, async (tx) => {
    const [{ passes, ...scene }, thresholds] = await Promise.all([readScene(tx), readThresholds(tx)]);
    const sightings = await look(tx, scene, thresholds);
    return { passes, now: scene.now, decision: decide(scene.now, scene.watched, sightings, thresholds.of) };
  });
  // The pass that moves the count on is the only one to store what it saw, so nothing is announced twice.
  const takeTurn = (tx: Queryable) => tx`
    insert into weir.alert_watch as watch (passes, checked_at) values (1, ${now})
    on conflict (single) do update set passes = watch.passes + 1, checked_at = excluded.checked_at
    where watch.passes = ${passes}`;
  if (Object.values(decision).every((list) => list.length === 0)) return void (await takeTurn(sql));
  await sql.begin(async (tx) => {
    await tx`set local idle_in_transaction_session_timeout = '30s'`;
    if ((await takeTurn(tx)).count === 0) return;
    await store(tx, now, decision);
    await announce(tx, now);
  });
}

async function readScene(sql: Queryable): Promise<Scene & { passes: string }> {
  const { now, passes, checkedAt, anyWatched } = onlyRow(
    await sql<{ now: Date; passes: string; checkedAt: Date | null; anyWatched: boolean }[]>`
      select now(), coalesce(max(passes), 0) as passes, max(checked_at) as checked_at,
        exists (select from weir.alerts where resolved_at is null) as any_watched
      from weir.alert_watch`,
  );
  const watched = anyWatched
    ? await sql<Watched[]>`
        select key, first_seen_at, seen_at, opened_at, finding, tally from weir.alerts where resolved_at is null`
    : [];
  // Going back to the last pass, however long ago, finds what failed while nobody was looking.
  const lookback = new Date(Math.min(+now - quietMs, +(checkedAt ?? now) - lateCommitMs));
  return { now, passes, lookback, watched };
}

async function look(sql: Queryable, scene: Scene, thresholds: Thresholds): Promise<Sighting[]> {
  const counts = await countByHandler(sql);
  const [stuck, held, stalled] = await Promise.all([
    findStuck(sql, counts, mostOfEachKind),
    findHeldRuns(sql, mostOfEachKind),
    findStalledTasks(sql, thresholds),
  ]);
  const measured = await Promise.all([
    findFailedJobs(sql, scene, counts),
    findFailedRuns(sql, scene),
    findMissedSchedules(sql, scene),
    findTransactions(sql),
    findLongWaits(sql, counts, stuck),
  ]);
  return [
    ...[...stuck, ...held].map((finding) => ({ finding })),
    ...stalled.map((finding) => ({ finding, measure: finding.overdueMs, fleeting: true })),
    ...measured.flat(),
  ];
}

async function store(sql: Queryable, now: Date, { seen, resolved, dropped }: Decision): Promise<void> {
  await sql`
    with seen as (
      select * from json_to_recordset(${JSON.stringify(seen)}::text::json)
        as seen (key text, kind text, subject text, open boolean, finding json, tally json)
    ), updated as (
      update weir.alerts set seen_at = ${now}, finding = seen.finding, tally = seen.tally,
        opened_at = coalesce(opened_at, case when open then ${now}::timestamptz end)
      from seen where alerts.key = seen.key and resolved_at is null
      returning alerts.key
    ), resolved as (
      update weir.alerts set resolved_at = ${now} where key = any (${resolved}::text[]) and resolved_at is null
    ), dropped as (
      delete from weir.alerts where key = any (${dropped}::text[]) and resolved_at is null
    )
    insert into weir.alerts (key, kind, subject, finding, tally, first_seen_at, seen_at, opened_at)
    select key, kind, subject, finding, tally, ${now}, ${now}, case when open then ${now}::timestamptz end
    from seen where key not in (select key from updated)`;
}

/** Deletes old alerts and deliveries, lapsed silences, and the secrets of releases that are gone. */
export async function forgetAlerts(sql: Sql): Promise<void> {
  const longAgo = sql`now() - interval '90 days'`;
  await sql`
    with alerts as (delete from weir.alerts where resolved_at < ${longAgo}),
    deliveries as (delete from weir.alert_deliveries where created_at < ${longAgo}),
    silences as (delete from weir.alert_silences where until < now())
    delete from weir.alert_channels where stored_at < now() - interval '1 hour' and release_id not in (
      select id from weir.releases where current union select release_id from weir.workers)`;
}
