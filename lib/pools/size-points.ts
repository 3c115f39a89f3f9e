import type { Queryable } from '../db/connect.ts';
import type { PoolHistory } from './types.ts';

/**
 * A pool's size and bounds from `since` until now, rebuilt from its hosts' decisions. Of the changes in each
 * stretch, only the peak and the last are kept.
 */
export function rebuildPoints(sql: Queryable, pool: string, since: Date, stretchSeconds: number) {
  const start = sql`${since}::timestamptz`;
  return sql<PoolHistory['points']>`
    with decided as materialized (
      select pool_host_id as host_id, at, id, from_workers, to_workers, min_workers, max_workers
      from weir.pool_decisions where pool = ${pool} and at > ${start} and at <= now()),
    hosts as materialized (
      select id as host_id, started_at, expires_at, (state ->> 'size')::int as size,
        (state ->> 'minWorkers')::int as min_workers, (state ->> 'maxWorkers')::int as max_workers
      from weir.pool_hosts where pool = ${pool} and expires_at > ${start}),
    -- What each host had at the start, as far as it shows once the decision before has been pruned.
    already_running as (
      select distinct on (host_id) * from (
        select host_id, at, id, from_workers as size, min_workers, max_workers from decided
        union all
        select host_id, 'infinity', 0, size, min_workers, max_workers from hosts where started_at <= ${start}
      ) known order by host_id, at, id),
    states (host_id, at, id, size, min_workers, max_workers) as (
      select host_id, ${start}, 0, size, coalesce(earlier.min_workers, r.min_workers),
        coalesce(earlier.max_workers, r.max_workers)
      from already_running r left join lateral (
        select min_workers, max_workers from weir.pool_decisions
        where r.size > 0 and pool = ${pool} and pool_host_id = r.host_id and at <= ${start}
        order by at desc, id desc limit 1) earlier on true
      union all select host_id, at, id, to_workers, min_workers, max_workers from decided
      -- A supervisor that died has no last decision until another does the maintenance.
      union all select host_id, least(expires_at, now()), null, size * (expires_at > now())::int, min_workers, max_workers
      from hosts
      union all select null, edge, 0, 0, 0, 0 from unnest(array[${start}, now()]) edge),
    steps as (
      select at, size - lag(size, 1, 0) over host as size, low - lag(low, 1, 0) over host as low,
        high - lag(high, 1, 0) over host as high
      from states, lateral (select min_workers * (size > 0)::int as low, max_workers * (size > 0)::int as high) b
      window host as (partition by host_id order by at, id)),
    totals as (
      select at, (sum(sum(size)) over time)::int as workers, (sum(sum(low)) over time)::int as min_workers,
        (sum(sum(high)) over time)::int as max_workers, ceil(date_part('epoch', at - ${start}) / ${stretchSeconds}::float8) as stretch
      from steps group by at window time as (order by at)),
    ranked as (
      select *, row_number() over (partition by stretch order by workers desc, at) as by_size,
        row_number() over (partition by stretch order by at desc) as by_time
      from totals)
    select at, workers, min_workers, max_workers from ranked where by_size = 1 or by_time = 1 order by at`;
}
