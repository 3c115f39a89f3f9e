-- The waiting jobs of some handlers, by queue: how many are not known to be blocked, and how many could start now
-- within every limit. The second is worked out from a bounded number of lanes, which is plenty to fill any pool.
create or replace function weir.startable(p_queues text[], p_handlers text[], p_at timestamptz)
returns table (queue text, waiting bigint, startable bigint, mean_runtime_ms float8)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
#variable_conflict use_column
declare
  c_most_lanes constant integer := 1000;
  -- A handler with more lanes than this takes its total from their summary. With no summary, all are counted.
  v_most_counted integer := (select 100 from weir.lane_summary where single);
  v_usage jsonb := weir.usage();
  v_starting jsonb := weir.starting_units();
begin
  return query
  with recursive open as (
    -- One index probe for each queue and handler that has an unparked lane.
    (select queue, name from weir.lanes where not parked order by queue, name limit 1)
    union all
    select following.* from open, lateral (
      select queue, name from weir.lanes where not parked and (queue, name) > (open.queue, open.name)
      order by queue, name limit 1
    ) following
  ), bundled as materialized (
    select queue, name, sum(unparked) as waiting from weir.bundles where pattern is null group by queue, name
  ), stream as (
    select queue, name, counted.waiting from open, lateral (
      select case when count(*) = v_most_counted
        then greatest(sum(waiting), (select waiting from bundled where (queue, name) = (open.queue, open.name)))
        else sum(waiting) end as waiting
      from (
        select waiting from weir.lanes
        where not parked and (queue, name) = (open.queue, open.name) and mode <> 'prepare' limit v_most_counted
      ) lane
    ) counted
    where name = any (p_handlers) and queue like any (p_queues) and counted.waiting > 0
  )
  select line.queue collate "default", line.waiting::bigint,
    weir.jobs_fitting(
      gates.jobs, gates.cost, of_queue.cost_budget, of_queue.concurrency_limit, v_usage -> ('queue:' || line.queue),
      of_queue.rate_units - weir.rate_in_use('queue:' || line.queue, of_queue.rate_per, v_starting, p_at)
    ),
    line.mean_runtime_ms
  from (
    select queue, array_agg(name) as names, sum(waiting) as waiting,
      (sum(waiting * mean_ms) / sum(waiting) filter (where mean_ms is not null))::float8 as mean_runtime_ms
    from stream, lateral (select max(mean_ms) as mean_ms from weir.recent_footprints where name = stream.name) timed
    group by queue
  ) line, weir.limits('queue', line.queue, p_at) of_queue, lateral (
    select coalesce(sum(jobs), 0) as jobs, sum(jobs * cost) / nullif(sum(jobs), 0) as cost
    from (
      select sum(jobs * cost) / sum(jobs) as cost,
        weir.jobs_fitting(
          sum(jobs), sum(jobs * cost) / sum(jobs), min(cost_budget), max(gate_limit), v_usage -> gate,
          min(rate_units) - weir.rate_in_use(gate, min(rate_per), v_starting, p_at)
        ) as jobs
      from (
        select weir.gate(lane.group_name, lane.name) as gate, of_group.cost_budget, of_group.rate_units,
          of_group.rate_per, next.cost,
          weir.gate_limit(lane.concurrency_limit, of_group.concurrency_limit, of_group.limit_overridden) as gate_limit,
          case when lane.max_cost > budget then next.jobs else lane.waiting end as jobs
        from (
          select * from weir.lanes
          where not parked and queue = line.queue and name = any (line.names) and mode <> 'prepare' and waiting > 0
          -- A queue's own limit is filled from few lanes, with some to spare for groups that turn out to be full.
          limit least(c_most_lanes, 64 + 2 * least(of_queue.concurrency_limit, of_queue.most_cost)::bigint)
        ) lane, weir.limits('group', lane.group_name, p_at) of_group,
          least(of_queue.most_cost, of_group.most_cost) budget, lateral (
            -- The jobs at the front stand for the lane's cost, and show how many are too costly ever to start.
            select count(*) as jobs, avg(cost) as cost from (
              select cost from weir.ready where lane_id = lane.id and ticket >= lane.head
              order by ticket limit case when lane.max_cost > budget then 200 else 4 end
            ) front
            where cost <= coalesce(budget, cost)
          ) next
        where not of_group.paused and next.jobs > 0
      ) open
      group by gate
    ) by_gate
  ) gates
  where not of_queue.paused;
end $$;
