import { arrivals, groupBacklogs, readSummaryAge, summarised } from '../backlog/lanes.ts';
import { optionsObject } from '../config/validate.ts';
import type { Queryable } from '../db/connect.ts';
import { groupReader } from '../groups/reader.ts';
import { readBacklog } from '../jobs/backlog.ts';
import { countByHandler, type HandlerCount, sumByState } from '../jobs/counts.ts';
import { findNames } from '../limits/names.ts';
import { isPattern } from '../limits/status.ts';
import { defineOperation } from '../operations/operation.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { readPoolSummaries } from '../pools/summary.ts';
import { queueReader } from '../queues/reader.ts';
import { findAttention } from './attention.ts';
import type { Overview } from './types.ts';

const shownQueues = 50;
const shownGroups = 5;

/** More groups are read than shown, because any of them may need attention. */
const examinedGroups = 10;

/** The whole system at a glance. */
export const getOverview = defineOperation({
  name: 'overview.get',
  role: 'viewer',
  input: optionsObject({}),
  run: ({ sql }): Promise<Overview> => readBacklog(sql, readOverview),
});

async function readOverview(sql: Queryable): Promise<Overview> {
  const [counts, known, { now, ...slots }, { activeGroups, busiest }, pools, age] = await Promise.all([
    countByHandler(sql),
    findNames(sql, queueReader, { limit: 1000 }),
    readSlots(sql),
    readActiveGroups(sql),
    readPoolSummaries(sql),
    readSummaryAge(sql),
  ]);
  const [queues, groups] = await Promise.all([
    queueReader.statuses(sql, busiestQueues(known, counts)),
    groupReader.statuses(sql, busiest),
  ]);
  groups.sort((a, b) => b.costInUse - a.costInUse || b.waiting - a.waiting);
  return {
    now,
    attention: await findAttention(sql, { counts, queues, groups }),
    jobs: sumByState(counts),
    ...age,
    slots,
    pools,
    queues,
    busiestGroups: groups.filter(({ waiting, running }) => waiting + running > 0).slice(0, shownGroups),
    activeGroups,
  };
}

/** The queues to show, by name. */
function busiestQueues(known: string[], counts: HandlerCount[]): string[] {
  const load = new Map(known.map((name) => [name, 0]));
  for (const { state, queue, jobs } of counts) {
    if (state === 'waiting' || state === 'running') load.set(queue, (load.get(queue) ?? 0) + jobs);
  }
  return [...load]
    .filter(([name]) => !isPattern(name))
    .sort(([, a], [, b]) => b - a)
    .slice(0, shownQueues)
    .map(([name]) => name)
    .sort();
}

async function readSlots(sql: Queryable) {
  // A worker may hold more jobs than it has slots, having claimed ahead.
  return onlyRow(
    await sql<(Overview['slots'] & { now: Date })[]>`
      select now(), coalesce(sum(least(held, concurrency)), 0)::int as in_use,
        coalesce(sum(concurrency), 0)::int as total, count(*)::int as workers, count(distinct host)::int as hosts
      from weir.live_workers`,
  );
}

/** How many groups have jobs now; and those that use the most, with those that have the most waiting. */
async function readActiveGroups(sql: Queryable) {
  return onlyRow(
    await sql<{ activeGroups: number; busiest: string[] }[]>`
      -- Every group with a lane is active, so only those with arrivals or running jobs need adding up.
      with moving as materialized (
        select group_name, cost, in_lanes is not null as has_lane,
          running > 0 or arrived + coalesce(in_lanes, 0) > 0 as active, arrived + coalesce(in_lanes, 0) as waiting
        from (
          select group_name, sum(waiting) as arrived, count(cost) as running, sum(cost) as cost from (
            select group_name, waiting, null as cost from ${arrivals(sql)} where not ${summarised(sql)}
            union all select group_name, 0, cost from weir.running
          ) parts where group_name <> '' group by 1
        ) m, lateral (select sum(waiting) as in_lanes from weir.lanes where group_name = m.group_name) l)
      select (
          coalesce(
            (select groups from weir.lane_summary),
            (select count(distinct group_name) from weir.lanes where group_name > ''))
          + (select coalesce(sum(active::int - has_lane::int), 0) from moving)
        )::int as active_groups,
        array(
          (select group_name from moving where active order by cost desc nulls last, waiting desc, 1 limit ${examinedGroups})
          union
          (select name from ${groupBacklogs(sql)} backlog where waiting > 0 order by waiting desc, 1 limit ${examinedGroups})
          order by 1) as busiest`,
  );
}
