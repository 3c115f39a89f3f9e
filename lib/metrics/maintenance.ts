import type { Fragment } from 'postgres';
import { groupBacklogs, laneRows, summedLanes } from '../backlog/lanes.ts';
import { refreshSummary, summaryIsDue } from '../backlog/summarise.ts';
import type { Sql } from '../db/connect.ts';
import { planForReads } from '../operations/snapshot.ts';
import { foldFlushes } from './fold.ts';
import { tiers } from './tiers.ts';

/** Besides the groups with running jobs, only this many of those with the longest backlogs are sampled. */
export const sampledBacklogs = 200;

/** Longer than the time between samples, so that no request has to wait for a summary that is costly to take. */
const summaryAheadMs = 15_000;

const passesPerCompaction = 50;
const rowsPerPrune = 10_000;

/** Records the backlog and the cost in use: in all, by queue, and for the groups that matter most. */
export async function sampleGauges(sql: Sql): Promise<void> {
  // Asking within the sample spares a small system a statement.
  if (await sampleIf(sql, sql`not ${summaryIsDue(sql, summaryAheadMs)}`)) return;
  await refreshSummary(sql, summaryAheadMs);
  await sampleIf(sql, sql`true`);
}

async function sampleIf(sql: Sql, condition: Fragment): Promise<boolean> {
  const sample = sql`
    with running as materialized (select queue, group_name, cost from weir.running),
    queues as (
      select queue as name, sum(waiting) as waiting, sum(cost) as cost from (
        select queue, sum(waiting) as waiting, 0 as cost from ${summedLanes(sql)} l group by queue
        union all select queue, 0, cost from running
      ) parts group by queue),
    longest as (select * from ${groupBacklogs(sql)} backlog order by waiting desc, name limit ${sampledBacklogs}),
    using_budget as (select group_name as name, sum(cost) as cost from running where group_name <> '' group by 1),
    sample (scope, name, waiting, cost) as (
      select 'all', '', sum(waiting), sum(cost) from queues
      union all select 'queue', name, waiting, cost from queues
      union all select 'group', name, coalesce(
          waiting, (select sum(b.waiting) from ${laneRows(sql)} b where b.group_name = using_budget.name)), cost
        from longest full join using_budget using (name))
    insert into weir.gauges as g (scope, name, step, bucket, sampled_at, samples, partial_samples, waiting, cost_in_use)
    select scope, name, step, to_timestamp(floor(extract(epoch from now()) / step) * step), now(), 1,
      (select (count(*) = ${sampledBacklogs})::int from longest), coalesce(waiting, 0), coalesce(cost, 0)
    from sample, unnest(${tiers.map((tier) => tier.step)}::int[]) as step
    where (select ${condition})
    order by scope, name, step
    on conflict (scope, name, step, bucket) do update set
      sampled_at = excluded.sampled_at,
      samples = g.samples + 1,
      partial_samples = g.partial_samples + excluded.partial_samples,
      waiting = g.waiting + excluded.waiting,
      cost_in_use = g.cost_in_use + excluded.cost_in_use`;
  const [, { count }] = await sql.batch([planForReads(sql), sample]);
  return count > 0;
}

/** Merges workers' flushes into the rollups and drops expired buckets, in bounded batches. */
export async function compactMetrics(sql: Sql): Promise<void> {
  await repeatWhileMore(() => foldFlushes(sql));
  await repeatWhileMore(() => prune(sql, 'rollups'));
  await repeatWhileMore(() => prune(sql, 'gauges'));
}

async function repeatWhileMore(pass: () => Promise<boolean>): Promise<void> {
  for (let passes = 0; passes < passesPerCompaction; passes += 1) if (!(await pass())) return;
}

async function prune(sql: Sql, table: 'rollups' | 'gauges'): Promise<boolean> {
  const { count } = await sql`
    delete from weir.${sql(table)} where ctid = any(array(
      select expired.ctid
      from unnest(${tiers.map((tier) => tier.step)}::int[], ${tiers.map((tier) => tier.keep)}::int[]) as tier(step, keep),
        unnest('{all,queue,group,handler}'::text[]) as scopes(scope),
        lateral (
          select t.ctid from weir.${sql(table)} t
          where t.step = tier.step and t.scope = scopes.scope and t.bucket < now() - make_interval(secs => tier.keep)
          order by t.bucket limit ${rowsPerPrune}) expired
      limit ${rowsPerPrune}))`;
  return count === rowsPerPrune;
}
