-- Puts stored jobs that are nowhere into `delayed` or, with a ticket each, into their lanes.
--
-- The planner settings here and in the other hot functions pin plans to index look-ups: a queue's tables go
-- from empty to millions of rows and back far faster than their statistics follow.
create or replace function weir.place_jobs(p_ids bigint[], p_at timestamptz) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_delayed bigint[];
begin
  with job as (
    select id, ticket, cost, octet_length(input::text) as input_bytes, queue, name, group_name, priority,
      concurrency_limit, weir.job_mode(unprepared, crashes) as mode, weir.is_due(ready_at, unprepared, p_at) as due
    from weir.jobs where id = any (p_ids)
  ), lane as (
    select weir.lane_id(queue, name, group_name, priority, concurrency_limit, mode) as id,
      queue, name, group_name, priority, concurrency_limit, mode, due,
      count(*) as waiting, min(ticket) as head, min(cost) as min_cost, max(cost) as max_cost,
      array_agg(id) as job_ids, array_agg(ticket) as tickets, array_agg(cost) as costs,
      array_agg(input_bytes) as sizes
    from job group by queue, name, group_name, priority, concurrency_limit, mode, due
  ), ticketed as (
    insert into weir.ready (lane_id, ticket, job_id, cost, input_bytes)
    select id, unnest(tickets), unnest(job_ids), unnest(costs), unnest(sizes) from lane where due
  ), announced as (
    insert into weir.arrivals
      (lane_id, queue, name, group_name, priority, concurrency_limit, mode, waiting, head, min_cost, max_cost)
    select id, queue, name, group_name, priority, concurrency_limit, mode, waiting, head, min_cost, max_cost
    from lane where due
  )
  select array(select unnest(job_ids) from lane where not due) into v_delayed;

  if v_delayed <> '{}' then
    insert into weir.delayed (job_id, ready_at, queue, name, group_name)
    select id, ready_at, queue, name, group_name from weir.jobs where id = any (v_delayed);
  end if;
  notify weir, 'work';
end $$;
