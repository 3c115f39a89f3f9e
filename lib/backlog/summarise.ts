import type { Fragment } from 'postgres';
import type { Queryable, Sql } from '../db/connect.ts';
import { onlyRow, planForReads } from '../operations/snapshot.ts';
import { inPausedGroup, laneRows, recentGroups, summarised } from './lanes.ts';

/** A summary serves for longer the more it costs to take: 1.75 s at 5,000 lanes, and 16 s at 100,000. */
const servesMs = 1000;
const servesMsPerLane = 0.15;

/** Several bundles for each handler leave several old lanes to probe once some have drained. A prime spreads them. */
const bundlesEach = 17;

/** As many as the longest page of a list. */
const longestGroups = 1000;
const namesPerPage = 250;

const groupPatterns = (sql: Queryable) =>
  sql`from weir.settings where scope = 'group' and pattern is not null`;

/** Whether the summary must be taken or dropped, now or within `aheadMs`. */
export function summaryIsDue(sql: Queryable, aheadMs = 0): Fragment {
  return sql`case when not weir.crowded() then ${summarised(sql)} else not exists (
    select from weir.lane_summary
    where 1000 * date_part('epoch', now() - taken_at) + ${aheadMs}::float8
        < ${servesMs}::float8 + ${servesMsPerLane}::float8 * lanes
      and patterns collate "C" = array(select name ${groupPatterns(sql)} order by name)) end`;
}

/** Takes or drops the summary if that is due. Of several callers, one does the work and the others wait for it. */
export async function refreshSummary(sql: Sql, aheadMs = 0): Promise<void> {
  const due = summaryIsDue(sql, aheadMs);
  if (!onlyRow(await sql<{ due: boolean }[]>`select ${due} as due`).due) return;
  // One round trip, so that a frozen caller holds no lock.
  await sql.batch([
    sql`set transaction_isolation = 'read committed'`,
    planForReads(sql),
    // The planner takes bundles to be as many as lanes, and would sort every lane to make them.
    sql`select set_config('enable_sort', 'off', true)`,
    sql`select pg_advisory_xact_lock(2003134834, 7)`,
    sql`
      with dropped as (delete from weir.lane_summary where not (select weir.crowded()) returning single)
      delete from weir.group_pages where exists (select from dropped)`,
    takeSummary(sql, sql`(select ${summaryIsDue(sql, aheadMs)})`),
  ]);
}

function takeSummary(sql: Sql, due: Fragment) {
  const grouped = sql`(select * from ${laneRows(sql)} l where group_name <> '')`;
  // Orders lanes by their heads and, as two may have the same, tells them apart.
  const rank = sql`head * 4096 + (uuid_hash(lane_id) & 4095)`;
  const sums = sql`
    count(*) as lanes, sum(waiting) as waiting, sum(unparked) as unparked, min(min_cost) as min_cost,
    max(max_cost) as max_cost, min(${rank}) as rank, min(first_ticket) as first_ticket`;
  return sql`
    with totals as materialized (
      -- Lanes that are stopped are kept apart, so that they hide no other lane's long wait.
      select null as pattern, ${sums} from ${grouped} l
      group by queue, name, aside, ${inPausedGroup(sql)}, head % ${bundlesEach}::int
      union all
      select p.name, of_pattern.* from (select name, pattern ${groupPatterns(sql)}) p, lateral (
        select ${sums} from ${grouped} l where group_name like p.pattern escape '!'
        group by head % ${bundlesEach}::int) of_pattern),
    oldest as materialized (
      select distinct on (rank) ${rank} as rank, lane_id, queue, name, group_name, head, aside
      from ${grouped} l where (${rank} in (select rank from totals)) is true),
    groups as materialized (
      select name, waiting, row_number() over (order by name) as place from (
        select name, sum(waiting) as waiting from (
          select group_name as name, waiting from ${grouped} l
          union all select name, 0 from (${recentGroups(sql)}) recent
        ) parts group by name) summed),
    pages as materialized (
      select place / ${namesPerPage}::int as number, max(name) as last_name, array_agg(name order by name) as names
      from groups where ${due} group by 1),
    paged as (
      -- Only pages that changed are written, so a backlog that stands still leaves no dead rows.
      insert into weir.group_pages (number, last_name, names, lowered)
      select *, lower(array_to_string(names, e'\\n') collate "default") from pages
      where not exists (select from weir.group_pages kept where (kept.number, kept.names collate "C") = (pages.number, pages.names))
      on conflict (number) do update set last_name = excluded.last_name, names = excluded.names, lowered = excluded.lowered),
    unpaged as (delete from weir.group_pages where ${due} and number > (select coalesce(max(number), -1) from pages)),
    longest as (select * from groups where waiting > 0 order by waiting desc, name limit ${longestGroups})
    insert into weir.lane_summary (taken_at, lanes, groups, patterns, bundles, longest, longest_waiting)
    select now(), (select coalesce(sum(lanes), 0) from totals where pattern is null),
      (select count(*) from groups where waiting > 0),
      array(select name ${groupPatterns(sql)} order by name),
      (select coalesce(jsonb_agg(bundle), '[]') from (
        select pattern, lane_id, queue, name, group_name, waiting, unparked, min_cost, max_cost, head, first_ticket, aside
        from totals join oldest using (rank)) bundle),
      array(select name from longest), array(select waiting from longest)
    where ${due}
    on conflict (single) do update set
      taken_at = excluded.taken_at, lanes = excluded.lanes, groups = excluded.groups, patterns = excluded.patterns,
      bundles = excluded.bundles, longest = excluded.longest, longest_waiting = excluded.longest_waiting`;
}
