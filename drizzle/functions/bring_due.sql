-- Turns due jobs and due wake-ups into arrivals, in one bounded pass, and says whether more are left. Needs the
-- admission lock.
create or replace function weir.bring_due(p_at timestamptz) returns boolean language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  c_batch constant integer := 1000;
  v_due bigint[] := array(
    select job_id from weir.delayed where ready_at <= p_at order by ready_at, job_id limit c_batch
  );
  v_flooded boolean := cardinality(v_due) = c_batch;
  v_wakeups tid[] := array(select ctid from weir.wakeups where due_at <= p_at order by due_at limit c_batch);
begin
  -- In a flood each queue and handler gets a part, so that one's due jobs do not hold up another's.
  if v_flooded then
    v_due := array(
      with recursive stream as (
        (select queue, name from weir.delayed order by queue, name limit 1)
        union all
        select following.* from stream, lateral (
          select queue, name from weir.delayed where (queue, name) > (stream.queue, stream.name)
          order by queue, name limit 1
        ) following
      )
      select job_id from (
        select due.* from stream, lateral (
          select job_id, ready_at, row_number() over (order by ready_at, job_id) as place from weir.delayed
          where (queue, name) = (stream.queue, stream.name) and ready_at <= p_at
          order by ready_at, job_id limit greatest(100, c_batch / (select count(*) from stream))
        ) due
        order by place limit c_batch
      ) fair
      order by ready_at, job_id
    );
  end if;

  if v_due <> '{}' then
    delete from weir.delayed where job_id = any (v_due);
    -- A fresh ticket puts the job at the back, so that jobs which keep snoozing cannot starve newer ones.
    with due as materialized (select id, nextval('weir.numbers') as ticket from unnest(v_due) id)
    update weir.jobs set ticket = due.ticket from due where jobs.id = due.id;
    perform weir.place_jobs(v_due, p_at);
  end if;

  -- An arrival of no jobs has its lane looked at again, in batches like any other.
  if v_wakeups <> '{}' then
    with taken as (
      delete from weir.wakeups where ctid = any (v_wakeups) returning scope, name, pattern
    ), wakeup as (
      select distinct * from taken
    ), woken as (
      select lane.* from wakeup, weir.lanes lane where scope = 'group' and lane.group_name = wakeup.name
      union
      select lane.* from wakeup, lateral (
        select * from weir.lanes
        where scope = 'group' and pattern is not null and group_name like pattern escape '!'
        offset 0
      ) lane
      union
      -- The claim checks a queue's limits itself, so only jobs that were or now are too costly are affected.
      select lane.* from wakeup, weir.limits('queue', wakeup.name, p_at) of_queue, lateral (
        select * from weir.lanes
        where scope = 'queue' and (queue = wakeup.name or queue like pattern escape '!')
          and (oversized or max_cost > of_queue.most_cost)
        offset 0
      ) lane
    )
    insert into weir.arrivals
      (lane_id, queue, name, group_name, priority, concurrency_limit, mode, waiting, head, min_cost, max_cost)
    select id, queue, name, group_name, priority, concurrency_limit, mode, 0,
      case when oversized then 0 else head end, min_cost, max_cost
    from woken;
  end if;

  return v_flooded or cardinality(v_wakeups) = c_batch;
end $$;
