-- Counts a bounded number of arrivals into their lanes, and says whether more are left. Needs the admission
-- lock. It takes from both ends, so that a new job does not wait for a flood before it to be counted.
create or replace function weir.fold_arrivals(p_at timestamptz) returns boolean language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  c_batch constant integer := 500;
  c_unattended_batch constant integer := 50000;
  v_rows tid[] := array(select ctid from weir.arrivals order by id limit c_batch);
  v_more boolean := cardinality(v_rows) = c_batch;
  v_emptied uuid[];
  v_thinned uuid[];
begin
  if v_rows = '{}' then return false; end if;
  if v_more then
    v_rows := array(select ctid from weir.arrivals order by id desc limit c_batch) || case
      -- The work is in the lanes, so further arrivals for the same ones come almost free.
      when exists (select from weir.workers where expires_at > p_at) then array(
        select ctid from (select ctid, lane_id from weir.arrivals order by id limit 16 * c_batch) oldest
        where (lane_id in (select lane_id from weir.arrivals order by id limit c_batch)) is true
      )
      -- With no worker to keep waiting for the lock, fewer passes write each lane fewer times.
      else array(select ctid from weir.arrivals order by id limit c_unattended_batch)
    end;
  end if;

  with taken as (
    delete from weir.arrivals where ctid = any (v_rows) returning *
  ), arrived as (
    select lane_id, queue, name, group_name, priority, concurrency_limit, mode, sum(waiting) as waiting,
      min(head) as head, min(min_cost) as min_cost, max(max_cost) as max_cost
    from taken group by lane_id, queue, name, group_name, priority, concurrency_limit, mode
  ), folded as (
    insert into weir.lanes as lane (id, queue, name, group_name, priority, concurrency_limit, mode, waiting,
      head, min_cost, max_cost, parked, oversized)
    select lane_id, queue, name, group_name, priority, arrived.concurrency_limit, mode, waiting, head, min_cost,
      max_cost, mode <> 'prepare' and (of_group.paused or coalesce(min_cost > budget, false)),
      coalesce(max_cost > budget, false)
    from arrived,
      weir.limits('queue', arrived.queue, p_at) of_queue,
      weir.limits('group', arrived.group_name, p_at) of_group,
      least(of_queue.most_cost, of_group.most_cost) budget
    on conflict (id) do update set
      waiting = lane.waiting + excluded.waiting,
      head = least(lane.head, excluded.head),
      min_cost = least(lane.min_cost, excluded.min_cost),
      max_cost = greatest(lane.max_cost, excluded.max_cost),
      -- Costly newcomers must not park cheaper jobs that are already there.
      parked = excluded.parked and (lane.parked or excluded.min_cost <= lane.min_cost),
      -- Only a look from the very start can clear the flag.
      oversized = excluded.oversized or (lane.oversized and excluded.head > 0)
    returning id, waiting
  )
  select array_agg(id), (select array_agg(lane_id) from taken where waiting < 0) into v_emptied, v_thinned
  from folded where waiting = 0;

  -- A head must not lag where its job was withdrawn; see `weir.update_lanes`.
  if v_thinned is not null then
    update weir.lanes lane
    set head = coalesce((
      select ticket from weir.ready where lane_id = lane.id and ticket >= lane.head order by ticket limit 1
    ), head)
    where id = any (v_thinned) and waiting > 0;
  end if;
  if v_emptied is not null then perform weir.drop_empty_lanes(v_emptied); end if;
  return v_more;
end $$;
