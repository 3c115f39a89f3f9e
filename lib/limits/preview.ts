import type { Fragment } from 'postgres';
import { arrivals, laneRows } from '../backlog/lanes.ts';
import type { Queryable } from '../db/connect.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { ownedBy, ownedLanes } from './status.ts';
import type { BudgetPreview, Scope } from './types.ts';

const sampledLanes = 200;
const sampledTickets = 20_000;

/** How many waiting jobs cost more than a budget. Only lanes of mixed costs are read, and only a sample. */
export async function countTooCostly(
  sql: Queryable,
  scope: Scope,
  name: string,
  costBudget: number,
): Promise<BudgetPreview> {
  const summed = ownedLanes(sql, scope, [name]);
  // A bundle of mixed costs does not say which of its lanes has the costly jobs.
  const [mixed] = await sql`
    select from ${summed} l where min_cost <= ${costBudget} and max_cost > ${costBudget} limit 1`;
  return countAmong(sql, mixed ? ownedBy(sql, scope, [name], laneRows(sql)) : summed, costBudget);
}

/** How many waiting jobs cost more than the budget in force. Their lanes are flagged, so no others are read. */
export async function countOversized(
  sql: Queryable,
  scope: Scope,
  name: string,
  costBudget: number,
): Promise<number> {
  const flagged = sql`(
    select id as lane_id, queue, group_name, waiting, min_cost, max_cost, 0 as first_ticket from weir.lanes where oversized
    union all
    select lane_id, queue, group_name, waiting, min_cost, max_cost, head from ${arrivals(sql)} where max_cost > ${costBudget})`;
  return (await countAmong(sql, ownedBy(sql, scope, [name], flagged), costBudget)).tooCostly;
}

async function countAmong(sql: Queryable, lanes: Fragment, costBudget: number): Promise<BudgetPreview> {
  const { certain, mixed, seen, over, leastCost } = onlyRow(
    await sql<{ certain: number; mixed: number; seen: number; over: number; leastCost: number }[]>`
      with owned as not materialized (select * from ${lanes} l),
      lanes as materialized (
        select lane_id, sum(waiting) as waiting, min(first_ticket) as first_ticket, min(min_cost) > ${costBudget} as whole
        from owned group by lane_id having max(max_cost) > ${costBudget}),
      sampled as (select * from lanes where not whole order by waiting desc limit ${sampledLanes}),
      -- Each lane gives the same share of its tickets, so that the sample stands for them all.
      tickets as (
        select cost from (select *, waiting / nullif(sum(waiting) over (), 0) as share from sampled) l, lateral (
          select cost from weir.ready where lane_id = l.lane_id and ticket >= l.first_ticket
          order by ticket limit greatest(0, ceil(share * ${sampledTickets}))) r)
      select coalesce(sum(waiting) filter (where whole), 0)::float8 as certain,
        coalesce(sum(waiting) filter (where not whole), 0)::float8 as mixed,
        (select count(*)::int from tickets) as seen,
        (select count(*)::int from tickets where cost > ${costBudget}) as over,
        (select greatest(0, sum(waiting::bigint * min_cost))::float8 from owned where max_cost <= ${costBudget}) as least_cost
      from lanes`,
  );
  return {
    tooCostly: certain + (seen > 0 ? Math.round((mixed * over) / seen) : 0),
    estimated: seen < mixed,
    leastCost,
  };
}
