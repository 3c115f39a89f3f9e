import type { Queryable, Sql } from '../../dist/lib/db/connect.js';
import { tiers } from '../../dist/lib/metrics/tiers.js';
import { load } from './load.ts';
import type { Sizes } from './sizes.ts';
import { handlers, queues } from './weir.config.ts';

/** A tally whose histograms have as many bins as so many runs would fill. */
function tallyOf(runs: number): string {
  const bins = Math.min(runs, 45);
  const histogram = Array.from({ length: bins }, (_, bin) => [50 + bin, Math.ceil(runs / bins)]).flat();
  return JSON.stringify([runs, Math.floor(runs / 20), histogram, histogram]);
}

/** Fills every tier of the metrics for as long as it is kept, and the audit log. */
export async function fillHistory(sql: Sql, sizes: Sizes): Promise<void> {
  await load(sql, 'rollups', (tx) => fillMetrics(tx, sizes));
  await fillAudit(sql, sizes);
}

async function fillMetrics(sql: Queryable, { completed, groups }: Sizes): Promise<void> {
  const perSecond = completed / (6 * 86_400);
  for (const { step, keep } of tiers) {
    const buckets = sql`(
      select n, to_timestamp(floor(extract(epoch from now()) / ${step}) * ${step} - n * ${step}) as bucket
      from generate_series(0, ${Math.floor(keep / step) - 1}::int) n) buckets`;
    const runs = (share: number) => Math.ceil(perSecond * step * share);
    // The groups take turns, so a bucket has as many as it has grouped runs, up to a tenth of them all.
    const active = Math.min(runs(0.5), Math.ceil(groups / 10));
    const series = sql`(
      select 'all' as scope, '' as name, '' as handler, ${tallyOf(runs(1))}::text as tally, ${runs(1)}::int as ended
      union all select 'queue', unnest(${queues}::text[]), '', ${tallyOf(runs(1 / 8))}, ${runs(1 / 8)}
      union all select 'handler', split_part(handler, '-', 1), handler, ${tallyOf(runs(1 / 40))}, ${runs(1 / 40)}
        from unnest(${handlers}::text[]) handler) series`;
    await Promise.all([
      sql`
        insert into weir.rollups (scope, name, handler, step, bucket, tally, ended)
        select scope, name, handler, ${step}::int, bucket, tally::json, ended from ${series}, ${buckets}
        union all
        select 'group', 'tenant:' || (n * ${active} + turn) % ${groups}, '', ${step}, bucket,
          ${tallyOf(Math.ceil(runs(0.5) / active))}::text::json, ${Math.ceil(runs(0.5) / active)}
        from ${buckets}, generate_series(0, ${active - 1}::int) turn`,
      sql`
        insert into weir.gauges (scope, name, step, bucket, sampled_at, samples, partial_samples, waiting, cost_in_use)
        select scope, name, ${step}, bucket, bucket, ${step / 10}, 0, ${step * 10}, ${step / 10} from ${buckets}, (
          select scope, name from ${series} where scope <> 'handler'
          union all select 'group', 'tenant:' || generate_series(0, ${Math.min(groups, 200) - 1}::int)) sampled`,
    ]);
  }
}

async function fillAudit(sql: Sql, { groups, audit }: Sizes): Promise<void> {
  await sql`
    insert into weir.audit (at, actor, role, action, kind, target, summary, before, after)
    select now() - interval '300 days' * (1 - n::float8 / ${audit}), 'operator' || n % 12 || '@example.com', 'operator',
      kind || case kind when 'job' then 's.retry' else 's.update' end, kind, target,
      target || case kind when 'job' then ' retried' else ' budget 4 → 6' end, '{"costBudget": 4}', '{"costBudget": 6}'
    from generate_series(1, ${audit}::int) n,
      lateral (select case n % 20 when 0 then 'queue' when 1 then 'group' else 'job' end as kind) k,
      lateral (select case kind
        when 'queue' then (${queues}::text[])[n / 20 % 8 + 1] when 'group' then 'tenant:' || n % ${groups} else n::text
      end as target) t`;
}
