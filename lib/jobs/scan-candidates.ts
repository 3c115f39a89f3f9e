import type { Fragment } from 'postgres';
import type { Queryable } from '../db/connect.ts';
import { earlyJobs, laneRows } from './backlog.ts';
import { type JobFilter, matching, within } from './filter.ts';
import type { Scan } from './scan.ts';
import { locatedJobs } from './summary.ts';
import { isFinished, type JobState } from './types.ts';

/** More lanes than this are read one after another, because merging them by age costs a probe of each. */
const mergedLanes = 100;

/** A query for a step's `lane`, `rank` and `id`. Wrapped in a list, because awaiting a fragment would run it. */
export async function candidates(sql: Queryable, scan: Scan): Promise<Fragment[]> {
  if (scan.filter.cause !== undefined) return [byTime(sql, scan)];
  if (scan.taggedIds) return [tagged(sql, scan, scan.taggedIds)];
  if (scan.state === 'running') return [running(sql, scan)];
  if (scan.state !== 'waiting') return [byTime(sql, scan)];
  const laneByLane = scan.after
    ? scan.after.lane !== null
    : (await lanesFrom(sql, scan.filter, null, mergedLanes + 1)).length > mergedLanes;
  return [laneByLane ? waitingByLane(sql, scan) : waitingByAge(sql, scan)];
}

/** Finished jobs come newest first, and the others in the order that they will start. */
export const direction = (sql: Queryable, state: JobState): Fragment =>
  isFinished(state) ? sql`desc` : sql`asc`;
const beyond = (sql: Queryable, state: JobState) => (isFinished(state) ? sql`<` : sql`>`);
const microseconds = (sql: Queryable, time: Fragment) => sql`(extract(epoch from ${time}) * 1000000)::bigint`;

function byTime(sql: Queryable, { state, filter, after, size }: Scan): Fragment {
  const { queue, name, group, hide, cause } = filter;
  const finished = isFinished(state);
  const time = finished ? sql`finished_at` : sql`ready_at`;
  const order = sql`order by ${time} ${direction(sql, state)}, job_id ${direction(sql, state)} limit ${size}`;
  const inOrder = (condition: Fragment, table = finished ? sql`weir.finished` : sql`weir.delayed`) => sql`
    select ${time}, job_id from ${table} t
    where ${sql`and`.join([
      condition,
      finished && cause === undefined && sql`state = ${state}`,
      within(sql, time, filter),
      after &&
        sql`(${time}, job_id) ${beyond(sql, state)}
          (timestamptz 'epoch' + ${`${after.rank} microseconds`}::text::interval, ${after.id}::bigint)`,
    ])} ${order}`;
  const asCandidates = (rows: Fragment) =>
    sql`select null::uuid, ${microseconds(sql, time)}, job_id from (${rows}) rows`;
  if (cause !== undefined) return asCandidates(inOrder(sql`cause = ${cause}`, sql`weir.failures`));

  const ofHandler = finished
    ? inOrder(sql`true`, sql`weir.finished_as(${state}, handler.queue, handler.name)`)
    : inOrder(sql`queue = handler.queue and name = handler.name`);
  const rows =
    group !== undefined || (!finished && (queue ?? name ?? hide) === undefined)
      ? inOrder(matching(sql, { group }))
      : sql`
        select next.* from (
          select queue, name from weir.counts where state = ${state} and ${matching(sql, { queue, name, hide })}
          group by queue, name having sum(jobs) > 0
        ) handler, lateral (${ofHandler}) next ${order}`;
  if (finished) return asCandidates(rows);
  const early = inOrder(matching(sql, { queue, name, group, hide }), earlyJobs(sql));
  return asCandidates(sql`(${rows}) union all (${early}) ${order}`);
}

function running(sql: Queryable, { filter, after, size }: Scan): Fragment {
  return sql`
    select null::uuid, job_id, job_id from weir.running
    where ${matching(sql, { ...filter, tag: undefined })} and ${within(sql, sql`claimed_at`, filter)}
      and job_id > ${after?.id ?? 0}
    order by job_id limit ${size}`;
}

function lanesFrom(sql: Queryable, filter: JobFilter, first: string | null, count: number) {
  return sql`
    select lane_id, min(first_ticket) as first_ticket from ${laneRows(sql)} l
    where ${matching(sql, { ...filter, tag: undefined })} ${first ? sql`and lane_id >= ${first}` : sql``}
    group by lane_id order by lane_id limit ${count}`;
}

function waitingByAge(sql: Queryable, { filter, after, size }: Scan): Fragment {
  return sql`
    select null::uuid, ticket, job_id from (${lanesFrom(sql, filter, null, 10 * mergedLanes)}) l, lateral (
      select ticket, job_id from weir.ready
      where lane_id = l.lane_id and ticket >= greatest(l.first_ticket, ${after?.rank ?? 0}::bigint + 1)
      order by ticket limit ${size}) r
    order by ticket limit ${size}`;
}

function waitingByLane(sql: Queryable, { filter, after, size }: Scan): Fragment {
  const lane = after?.lane ?? null;
  return sql`
    select l.lane_id, ticket, job_id from (${lanesFrom(sql, filter, lane, size + 1)}) l, lateral (
      select ticket, job_id from weir.ready
      where lane_id = l.lane_id and ticket >= greatest(
        l.first_ticket, case when l.lane_id = ${lane}::uuid then ${after?.rank ?? 0}::bigint + 1 end)
      order by ticket limit ${size}) r
    order by l.lane_id, ticket limit ${size}`;
}

function tagged(sql: Queryable, { state, filter, after, size }: Scan, ids: string[]): Fragment {
  const ranks: Partial<Record<JobState, Fragment>> = {
    scheduled: microseconds(sql, sql`ready_at`),
    waiting: sql`ticket`,
    running: sql`id`,
  };
  const rank = ranks[state] ?? microseconds(sql, sql`finished_at`);
  const time = sql`coalesce(finished_at, started_at, ready_at)`;
  return sql`
    select null::uuid, ${rank}, id from ${locatedJobs(sql, ids)} j
    where state = ${state} and ${within(sql, time, filter)}
      ${after ? sql`and (${rank}, id) ${beyond(sql, state)} (${after.rank}::bigint, ${after.id}::bigint)` : sql``}
    order by 2 ${direction(sql, state)}, 3 ${direction(sql, state)} limit ${size}`;
}
