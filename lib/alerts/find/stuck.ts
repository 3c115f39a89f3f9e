import type { Fragment } from 'postgres';
import type { Queryable } from '../../db/connect.ts';
import type { HandlerCount } from '../../jobs/counts.ts';
import { countOversized } from '../../limits/preview.ts';
import type { Scope } from '../../limits/types.ts';
import type { FindingOf } from '../types.ts';

type Stuck = FindingOf<'no_worker' | 'no_handler' | 'never_fits' | 'exceeds_budget' | 'exceeds_rate'>;

/** Each one found has its jobs counted, so few are looked for. */
const mostTooCostly = 10;

/** A table `counts` of those in one state. */
export function countsIn(sql: Queryable, counts: HandlerCount[], state: HandlerCount['state']): Fragment {
  const rows = JSON.stringify(counts.filter((count) => count.state === state));
  return sql`json_to_recordset(${rows}::text::json) as counts (queue text, name text, jobs float8)`;
}

/** Jobs that will wait until someone acts: up to `limit` findings of each kind, the biggest first. */
export async function findStuck(sql: Queryable, counts: HandlerCount[], limit: number): Promise<Stuck[]> {
  if (!counts.some(({ state }) => state === 'waiting')) return [];
  const found = await Promise.all([
    findUnserved(sql, counts, limit),
    findNeverFitting(sql, counts, limit),
    findTooCostly(sql, Math.min(limit, mostTooCostly)),
  ]);
  return found.flat();
}

async function findUnserved(sql: Queryable, counts: HandlerCount[], limit: number): Promise<Stuck[]> {
  const rows = await sql<{ item: Stuck }[]>`
    with live as materialized (select queues, handlers from weir.live_workers),
    waiting as (
      select counts.*, served, known
      from ${countsIn(sql, counts, 'waiting')}, lateral (
        select count(*) > 0 as served, coalesce(bool_or(counts.name = any (handlers)), false) as known
        from live where counts.queue like any (queues)) workers)
    (select json_build_object('kind', 'no_worker', 'queue', queue, 'waiting', sum(jobs)) as item
      from waiting where not served group by queue order by sum(jobs) desc, queue limit ${limit})
    union all
    (select json_build_object('kind', 'no_handler', 'name', name, 'waiting', sum(jobs))
      from waiting where served and not known group by name order by sum(jobs) desc, name limit ${limit})`;
  return rows.map((row) => row.item);
}

/** Handlers that are too big for every worker of a queue, apart from workers that are about to stop. */
async function findNeverFitting(sql: Queryable, counts: HandlerCount[], limit: number): Promise<Stuck[]> {
  return sql<FindingOf<'never_fits'>[]>`
    with workers as materialized (select queues, handlers, deferred from weir.live_workers)
    select 'never_fits' as kind, name, sum(jobs) as waiting, max(need) as need_bytes, max(room) as room_bytes
    from ${countsIn(sql, counts, 'waiting')}, lateral (
      select max((deferral ->> 'needBytes')::float8) as need, max((deferral ->> 'roomBytes')::float8) as room
      from workers, lateral (select deferred -> counts.name as deferral) d
      where counts.queue like any (queues) and counts.name = any (handlers)
        and deferral ->> 'cause' is distinct from 'time'
      having bool_and(deferral ->> 'cause' is not distinct from 'never_fits')) refusal
    group by name order by sum(jobs) desc, name limit ${limit}`;
}

async function findTooCostly(sql: Queryable, limit: number): Promise<Stuck[]> {
  // A lane's flag and costs outlast its costly jobs, so each suspect's jobs are then counted.
  const suspects = await sql<
    { scope: Scope; name: string; most: number; byBudget: boolean; costUnits: number }[]
  >`
    select gate.scope, gate.name, most_cost as most, most_cost = cost_budget as by_budget, max(max_cost) as cost_units
    from (
      select queue, group_name, max_cost, waiting from weir.lanes where oversized order by waiting desc, id limit 50
    ) lane,
      lateral (values ('queue', lane.queue), ('group', lane.group_name)) gate (scope, name),
      weir.limits(gate.scope, gate.name, now())
    where max_cost > most_cost
    group by gate.scope, gate.name, most_cost, cost_budget order by sum(waiting) desc, gate.name limit ${limit}`;
  const counted = suspects.map(async ({ most, byBudget, ...suspect }): Promise<Stuck[]> => {
    const jobs = await countOversized(sql, suspect.scope, suspect.name, most);
    if (jobs === 0) return [];
    return byBudget
      ? [{ kind: 'exceeds_budget', ...suspect, jobs, costBudget: most }]
      : [{ kind: 'exceeds_rate', ...suspect, jobs, rateUnits: most }];
  });
  return (await Promise.all(counted)).flat();
}
