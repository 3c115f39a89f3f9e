-- The gates that are reserved, each for the job that has waited longest for room there. The answer covers
-- every queue, and p_gates. A job reserves only while nothing else blocks it.
create or replace function weir.held_reservations(p_at timestamptz, p_gates text[])
returns table (
  scope text, name text, lane_id uuid, ticket bigint, cost integer, priority integer, since timestamptz,
  own_limit integer
) language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
#variable_conflict use_column
begin
  return query
  select distinct on (gate.scope, gate.name)
    gate.scope, gate.name collate "default", waiter.lane_id, waiter.ticket, waiter.cost, waiter.priority, waiter.since,
    case when not of_group.limit_overridden then waiter.concurrency_limit end
  from (
    select reservation.*, lane.queue, lane.name, lane.group_name, lane.priority, lane.concurrency_limit
    from (
      select * from weir.reservations where by_queue
      union all
      select * from weir.reservations where gate = any (p_gates) and not by_queue
    ) reservation, lateral (select * from weir.lanes where id = reservation.lane_id offset 0) lane
    where weir.reserves(reservation.since, p_at)
      -- One that no claim gets as far as is waiting for a slot or for higher priorities, not for room.
      and (lane.parked or reservation.seen_at > p_at - interval '5 seconds')
    offset 0
  ) waiter,
    weir.limits('queue', waiter.queue, p_at) of_queue,
    weir.limits('group', waiter.group_name, p_at) of_group,
    lateral (
      select 'queue' as scope, waiter.queue as name where waiter.by_queue
      union all
      select case when waiter.group_name = '' then 'handler' else 'group' end,
        coalesce(nullif(waiter.group_name, ''), waiter.name)
      -- A queue that is still full of what ran before the wait began is "something else". Those jobs only ever
      -- get fewer, so in the end the job reserves its group, then its queue, and starts.
      where case when of_queue.cost_budget is null and of_queue.concurrency_limit is null then true else (
        select coalesce(coalesce(sum(running.cost), 0) + waiter.cost <= of_queue.cost_budget, true)
          and coalesce(count(*) < of_queue.concurrency_limit, true)
        from weir.running where running.queue = waiter.queue and running.claimed_at <= waiter.since
      ) end
      -- So is a queue's rate that is used up by what started before the job could reserve it.
      and case when of_queue.rate_units is null then true else (
        select coalesce(sum(units), 0) + waiter.cost <= of_queue.rate_units
        from weir.rate_window('queue:' || waiter.queue, of_queue.rate_per, p_at)
        where not weir.reserves(waiter.since, last_start_at)
      ) end
    ) gate
  where not of_queue.paused and not of_group.paused
    and coalesce(waiter.cost <= least(of_queue.most_cost, of_group.most_cost), true)
    and exists (
      select from weir.live_workers worker
      where waiter.name = any (worker.handlers) and waiter.queue like any (worker.queues)
        and not worker.deferred ? waiter.name
    )
  order by gate.scope, gate.name, waiter.priority desc, waiter.since, waiter.ticket;
end $$;
