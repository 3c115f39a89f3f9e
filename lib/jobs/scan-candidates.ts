import type { Fragment } from 'postgres';
import { arrivals } from '../backlog/lanes.ts';
import type { Queryable } from '../db/connect.ts';
import { earlyJobs } from './backlog.ts';
import { type JobFilter, matching, within } from './filter.ts';
import type { Scan } from './scan.ts';
import { locatedJobs } from './summary.ts';
import { isFinished, type JobState } from './types.ts';

/** More lanes than this are read one after another, because merging them by age costs a probe of each. */
const mergedLanes = 100;

/** A query for a step's `lane`, `rank` and `id`. Wrapped in a list, because awaiting a fragment would run it. */
export async function candidates(sql: Queryable, scan: Scan): Promise<Fragment[]> {
  const { state, filter, after, taggedIds } = scan;
  if (taggedIds && filter.cause === undefined) return [tagged(sql, scan, taggedIds)];
  if (state === 'running') return [running(sql, scan)];
  if (state !== 'waiting') return byTime(sql, scan);
  if (after?.lane) return [waitingByLane(sql, scan)];
  // A list that began by age goes on so, even if lanes have been added.
  const lanes = await lanesFrom(sql, filter, null, after ? 10 * mergedLanes : mergedLanes + 1);
  return [!after && lanes.length > mergedLanes ? waitingByLane(sql, scan) : waitingByAge(sql, scan, lanes)];
}

/** Finished jobs come newest first, and the others in the order that they will start. */
export const direction = (sql: Queryable, state: JobState): Fragment =>
  isFinished(state) ? sql`desc` : sql`asc`;
const beyond = (sql: Queryable, state: JobState) => (isFinished(state) ? sql`<` : sql`>`);
const microseconds = (sql: Queryable, time: Fragment) => sql`(extract(epoch from ${time}) * 1000000)::bigint`;

type Pair = [string, string];

/**
 * The rows of one ordered query for each pair of values, for the caller to order and limit. A union lets Postgres
 * merge them and read only the rows it returns. A lateral join reads `size` rows of each, but has one plan to make.
 */
function merged(sql: Queryable, pairs: Pair[], size: number, query: (a: Fragment, b: Fragment) => Fragment) {
  if (pairs.length > 0 && pairs.length <= 200 && size > 60) {
    return sql`union all`.join(pairs.map(([a, b]) => sql`(${query(sql`${a}::text`, sql`${b}::text`)})`));
  }
  return sql`
    select next.* from unnest(${pairs.map(([a]) => a)}::text[], ${pairs.map(([, b]) => b)}::text[]) pair (a, b),
      lateral (${query(sql`pair.a`, sql`pair.b`)}) next`;
}

async function byTime(sql: Queryable, { state, filter, after, size }: Scan): Promise<Fragment[]> {
  const { queue, name, group, hide, cause } = filter;
  const finished = isFinished(state);
  const time = finished ? sql`finished_at` : sql`ready_at`;
  const order = sql`order by ${time} ${direction(sql, state)}, job_id ${direction(sql, state)} limit ${size}`;
  const inOrder = (table: Fragment, condition = sql`true`) => sql`
    select ${time}, job_id from ${table} t
    where ${sql`and`.join([
      condition,
      within(sql, time, filter),
      after &&
        sql`(${time}, job_id) ${beyond(sql, state)}
          (timestamptz 'epoch' + ${`${after.rank} microseconds`}::text::interval, ${after.id}::bigint)`,
    ])} ${order}`;

  let rows: Fragment;
  if (cause !== undefined) rows = inOrder(sql`weir.failures`, sql`cause = ${cause}`);
  else if (finished && group !== undefined) rows = inOrder(sql`weir.finished_in(${state}, ${group})`);
  else if (group !== undefined || (!finished && (queue ?? name ?? hide) === undefined)) {
    rows = inOrder(sql`weir.delayed`, matching(sql, { group }));
  } else {
    const handlers = await sql<{ queue: string; name: string }[]>`
      select queue, name from weir.counts where state = ${state} and ${matching(sql, { queue, name, hide })}
      group by queue, name having sum(jobs) > 0`;
    const pairs = handlers.map((handler): Pair => [handler.queue, handler.name]);
    const ofHandler = (itsQueue: Fragment, itsName: Fragment) =>
      finished
        ? inOrder(sql`weir.finished_as(${state}, ${itsQueue}, ${itsName})`)
        : inOrder(sql`weir.delayed`, sql`queue = ${itsQueue} and name = ${itsName}`);
    rows = sql`select * from (${merged(sql, pairs, size, ofHandler)}) each ${order}`;
  }
  if (!finished) {
    const early = inOrder(earlyJobs(sql), matching(sql, { queue, name, group, hide }));
    rows = sql`(${rows}) union all (${early}) ${order}`;
  }
  return [sql`select null::uuid, ${microseconds(sql, time)}, job_id from (${rows}) rows`];
}

function running(sql: Queryable, { filter, after, size }: Scan): Fragment {
  return sql`
    select null::uuid, job_id, job_id from weir.running
    where ${matching(sql, { ...filter, tag: undefined })} and ${within(sql, sql`claimed_at`, filter)}
      and job_id > ${after?.id ?? 0}
    order by job_id limit ${size}`;
}

interface Lane {
  laneId: string;
  /** A scan from here misses none of its tickets, however costly. */
  firstTicket: string;
}

/** The first lanes that match and hold a ticket. Each table is cut short by itself, so that its index serves. */
function lanesFrom(sql: Queryable, filter: JobFilter, first: string | null, count: number) {
  const wanted = (id: Fragment) =>
    sql`${matching(sql, { ...filter, tag: undefined })} ${first ? sql`and ${id} >= ${first}::uuid` : sql``}`;
  const firstOf = (lanes: Fragment) => sql`
    select * from (${lanes}) lane (lane_id, first_ticket)
    where exists (
      select from weir.ready where lane_id = lane.lane_id and ticket >= lane.first_ticket offset 0)
    order by 1 limit ${count}`;
  // A queue's lanes are in two indexes, by whether they are parked.
  const parts = filter.queue === undefined ? [sql`true`] : [sql`parked`, sql`not parked`];
  const folded = parts.map((part) =>
    firstOf(sql`
      select id, case when oversized then 0 else head end from weir.lanes where ${part} and ${wanted(sql`id`)}`),
  );
  return sql<Lane[]>`
    select lane_id, min(first_ticket) as first_ticket from (
      (${sql`) union all (`.join(folded)})
      union all
      (${firstOf(sql`select lane_id, min(head) from ${arrivals(sql)} where ${wanted(sql`lane_id`)} group by 1`)})
    ) parts group by lane_id order by lane_id limit ${count}`;
}

function waitingByAge(sql: Queryable, { after, size }: Scan, lanes: Lane[]): Fragment {
  const pairs = lanes.map((lane): Pair => [lane.laneId, lane.firstTicket]);
  const ofLane = (id: Fragment, firstTicket: Fragment) => sql`
    select ticket, job_id from weir.ready
    where lane_id = ${id}::uuid and ticket >= greatest(${firstTicket}::bigint, ${after?.rank ?? 0}::bigint + 1)
    order by ticket limit ${size}`;
  return sql`
    select null::uuid, ticket, job_id from (${merged(sql, pairs, size, ofLane)}) each order by ticket limit ${size}`;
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
