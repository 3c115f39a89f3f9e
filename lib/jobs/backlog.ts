import type { Fragment } from 'postgres';
import { arrivals } from '../backlog/lanes.ts';
import { refreshSummary, summaryIsDue } from '../backlog/summarise.ts';
import { type Queryable, type Sql, underAdmissionLock } from '../db/connect.ts';
import { inSnapshot, onlyRow } from '../operations/snapshot.ts';

const tolerableArrivals = 2000;
const syncsPerRead = 5;
const earlyTickets = 2000;

/**
 * A subquery: delayed jobs that came without their definition. They hold a ticket until a worker has prepared
 * them, yet are scheduled. Only the first tickets are looked at; the rest count as waiting meanwhile.
 */
export function earlyJobs(sql: Queryable): Fragment {
  return sql`(
    select job_id, j.* from (
      select job_id from (
        select lane_id, min(head) as head from (
          select id as lane_id, head from weir.lanes where mode = 'prepare' and not parked
          union all select lane_id, head from ${arrivals(sql)} where mode = 'prepare'
        ) parts group by 1 order by 1
      ) l, lateral (
        select job_id from weir.ready where lane_id = l.lane_id and ticket >= l.head order by ticket limit ${earlyTickets}
      ) r limit ${earlyTickets}
    ) unprepared, lateral (
      select ready_at, queue, name, group_name from weir.jobs
      where id = job_id and ready_at > greatest(now(), created_at) offset 0) j)`;
}

/**
 * Reads on one snapshot, with the lanes' summary brought up to date if it needs that. While no worker folds arrivals
 * into their lanes, each read folds some first.
 */
export async function readBacklog<Result>(
  sql: Sql,
  read: (tx: Queryable) => Promise<Result>,
): Promise<Result> {
  let { more, due } = onlyRow(
    await sql<{ more: boolean; due: boolean }[]>`
      select ${summaryIsDue(sql)} as due, not exists (select from weir.live_workers)
        and exists (select from ${arrivals(sql)} offset ${tolerableArrivals}) as more`,
  );
  for (let syncs = 0; more && syncs < syncsPerRead; syncs += 1) {
    ({ more } = onlyRow(
      await underAdmissionLock(sql, sql<{ more: boolean }[]>`select weir.sync_lanes() as more`),
    ));
    due = true;
  }
  if (due) await refreshSummary(sql);
  return inSnapshot(sql, read);
}
