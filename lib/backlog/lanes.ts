import type { Fragment } from 'postgres';
import type { Queryable } from '../db/connect.ts';
import type { WaitingAge } from '../jobs/types.ts';

/** Whether there is a summary. Postgres asks once, and then skips the part of a query that the answer rules out. */
export function summarised(sql: Queryable): Fragment {
  return sql`exists (select from weir.lane_summary)`;
}

/** The summary's age, to spread into a reading. Empty with no summary. */
export async function readSummaryAge(sql: Queryable): Promise<WaitingAge> {
  const [age] = await sql<WaitingAge[]>`
    select greatest(0, round(1000 * date_part('epoch', now() - taken_at))) as waiting_age_ms from weir.lane_summary`;
  return age ?? {};
}

/**
 * A subquery: all of `weir.arrivals`. The table keeps the empty pages of its last flood, so it is read through its
 * index, which bounds that the planner cannot see bring about.
 */
export function arrivals(sql: Queryable): Fragment {
  return sql`(select * from weir.arrivals where id between (select 0) and (select 9223372036854775807)) arrivals`;
}

/** The columns that lanes and bundles share. */
export function laneColumns(sql: Queryable): Fragment {
  return sql`lane_id, queue, name, group_name, waiting, unparked, min_cost, max_cost, head, first_ticket, aside`;
}

/**
 * A subquery like `weir.backlog`. A scan from `first_ticket` misses no job, however costly; `aside` is a lane that is
 * parked with jobs too costly to start. It has a row for every lane, so filter it by group or use `summedLanes`.
 */
export function laneRows(sql: Queryable): Fragment {
  return sql`(
    select id as lane_id, queue, name, group_name, waiting,
      case when parked or mode = 'prepare' then 0 else waiting end as unparked, min_cost, max_cost, head,
      case when oversized then 0 else head end as first_ticket, oversized and parked as aside
    from weir.lanes
    union all
    select lane_id, queue, name, group_name, waiting, 0, min_cost, max_cost, head, head, false
    from ${arrivals(sql)})`;
}

/** A subquery like `laneRows` that stays small: where there is a summary, bundles stand in for lanes with a group. */
export function summedLanes(sql: Queryable): Fragment {
  return sql`(
    select * from ${laneRows(sql)} l where group_name = ''
    union all select * from ${laneRows(sql)} l where group_name > '' and not ${summarised(sql)}
    union all select ${laneColumns(sql)} from weir.bundles where pattern is null)`;
}

/** A subquery: `name` and `waiting` of each group or, where there is a summary, of those with the most. */
export function groupBacklogs(sql: Queryable): Fragment {
  return sql`(
    select group_name as name, sum(waiting) as waiting from ${laneRows(sql)} l
    where group_name > '' and not ${summarised(sql)} group by 1
    union all select unnest(longest) collate "C", unnest(longest_waiting) from weir.lane_summary)`;
}

/** Whether a row's `group_name` is paused, by name or by a pattern. Quick for any number of rows. */
export function inPausedGroup(sql: Queryable): Fragment {
  const paused = sql`from weir.settings where scope = 'group' and paused and coalesce(paused_until > now(), true)`;
  // `like any` takes no escape character but the backslash.
  const pattern = sql`like_escape(pattern, '!')`;
  return sql`(group_name <> '' and (group_name in (select name ${paused})
    or group_name like any (array(select ${pattern} ${paused} and pattern is not null))))`;
}

/** A query: the groups that ran lately. */
export function recentGroups(sql: Queryable): Fragment {
  return sql`
    select name from weir.rollups
    where step = 300 and scope = 'group' and bucket > now() - interval '20 minutes'
    order by bucket desc limit 10000`;
}
