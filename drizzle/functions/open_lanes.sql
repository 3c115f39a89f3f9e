-- The lanes that a worker should look at next: for each unpaused queue that it serves, a bounded window of
-- lanes in turn. The cost does not depend on how many jobs or lanes are blocked.
create or replace function weir.open_lanes(
  p_worker weir.workers, p_appetite weir.appetite, p_at timestamptz
) returns table (
  lane weir.lanes,
  handler integer, -- its place in the worker's lists
  weight real,
  line integer, -- numbers the lanes that compete by priority: a queue's jobs to run, or its jobs to prepare
  lines integer,
  queue_budget integer,
  queue_limit integer,
  queue_most_cost integer,
  queue_rate_room bigint,
  wanted integer, -- how many jobs like this lane's the worker could take from its line
  wrapped boolean,
  served_at timestamptz,
  window_full boolean
) language sql stable as $$
  with servable as (
    select (lane).queue, (lane).mode = 'prepare' as preparing, array_agg(lane) as seen, array_agg(handler) as handlers,
      array_agg(stands_for_all) as stand_for_all,
      min(weir.job_weight(p_appetite.weights[handler], (lane).mode)) as lightest
    from (
      select *, array_position(p_worker.handlers, (lane).name) as handler from weir.skim_lanes() offset 0
    ) skimmed
    where handler is not null and (lane).mode = any (p_appetite.modes)
      and ((lane).mode = 'prepare' or (
        (lane).queue like any (p_worker.queues)
        -- A handler that does not fit is left out here, so that its lanes take up none of the window.
        and p_appetite.needs[handler] <= p_appetite.process_room
      ))
    group by 1, 2
  ), line as (
    select (row_number() over ())::integer as number, (count(*) over ())::integer as lines, servable.*,
      of_queue.cost_budget, of_queue.concurrency_limit, of_queue.most_cost,
      case when of_queue.rate_units is not null then greatest(
        0, of_queue.rate_units - weir.rate_in_use('queue:' || queue, of_queue.rate_per, weir.starting_units(), p_at)
      ) end as rate_room,
      ceil(least(
        least(p_appetite.capacity / lightest, 4096) / count(*) over (),
        -- Preparing goes first, and must leave room in the claim for jobs to run.
        case when preparing then 512 end,
        least(of_queue.concurrency_limit, of_queue.most_cost::bigint + 16) * weir.chain_length(lightest)
      ))::integer as wanted,
      (select served_at from weir.queue_turns where (queue, repertoire) = (servable.queue, p_worker.repertoire))
        as served_at
    from servable, weir.limits('queue', case when preparing then '' else queue end, p_at) of_queue
    where not of_queue.paused
  ), reserving as materialized (
    -- Others are leaving room for these, so they cannot wait for their turn to come round. When hundreds of
    -- groups wait at once, as under rate limits, the rest of them must: looking at all would slow every claim.
    select found.lane from (
      select lane_id, since from weir.reservations where by_queue
      union all
      (select lane_id, since from weir.reservations where not by_queue limit 256)
    ) reservations, lateral (
      select lane from weir.lanes lane where id = reservations.lane_id and not parked offset 0
    ) found
    where weir.reserves(reservations.since, p_at)
  )
  select found.lane, found.handler, weight, line.number, line.lines, line.cost_budget, line.concurrency_limit,
    line.most_cost, line.rate_room, least(line.wanted, ceil(p_appetite.capacity / weight / line.lines))::integer,
    found.wrapped, line.served_at,
    found.candidates >= size.lanes or found.candidates > count(*) over (partition by line.number)
  from line, lateral (select least(line.wanted, 256) + 16 as lanes) size, lateral (
    select lane, handler, wrapped, weight, count(*) over (in_order rows between unbounded preceding and unbounded following)
        as candidates,
      -- Once a job from each lane would fill the worker, 16 more are enough to spare for those that turn out blocked.
      coalesce(sum(weight) over (in_order rows between unbounded preceding and 17 preceding), 0)
        < p_appetite.capacity / line.lines as needed
    from (
      select in_turn.*, false as reserves, handler
      from (select unnest(seen) as lane, unnest(handlers) as handler, unnest(stand_for_all) as stands_for_all) one, lateral (
        select lane, (lane).group_name = '' or (lane).group_name <= coalesce((
          select group_name from weir.turns
          where (queue, repertoire, priority) = (line.queue, p_worker.repertoire, (lane).priority)
        ), '') as wrapped
        where not stands_for_all
        union all
        select * from weir.lanes_in_turn(line.queue, (lane).name, (lane).mode, p_worker.repertoire, size.lanes)
        where stands_for_all
      ) in_turn
      where (in_turn.lane).id not in (select (lane).id from reserving)
      union all
      select reserving.lane, false, true, handler
      from reserving, lateral (
        select handler from (select unnest(seen) as lane, unnest(handlers) as handler) one
        where ((lane).name, (lane).mode) = ((reserving.lane).name, (reserving.lane).mode) limit 1
      ) served
      where (reserving.lane).queue = line.queue
    ) candidate, lateral (select weir.job_weight(p_appetite.weights[handler], (lane).mode) as weight) weighed
    window in_order as (order by (lane).priority desc, reserves desc, wrapped, (lane).group_name, (lane).head)
    order by (lane).priority desc, reserves desc, wrapped, (lane).group_name, (lane).head
    limit size.lanes
  ) found
  where needed
$$;
