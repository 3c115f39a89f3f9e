-- All that a supervisor needs in order to size and share one of its pools: `PoolLoad` in lib/pools/load.ts.
-- p_queues are the pool's queues as LIKE patterns, and p_named those of them that it names outright.
create or replace function weir.pool_load(
  p_id uuid, p_pool text, p_queues text[], p_named text[], p_handlers text[]
) returns json language plpgsql stable set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  c_most_idle_queues constant integer := 200;
  v_at timestamptz := now();
  v_next_due timestamptz := least(
    (select ready_at from weir.delayed order by 1 limit 1), (select due_at from weir.wakeups order by 1 limit 1)
  );
  -- Its workers may have loaded a newer config than the supervisor's. Another worker would not help with a handler
  -- that they leave out, unless it is their own limit that it does not fit.
  v_handlers text[] := array(
    select unnest(p_handlers)
    union
    select unnest(handlers) from weir.live_workers where pool_host_id = p_id
    except
    select key from weir.live_workers, jsonb_each(deferred)
    where pool_host_id = p_id and value ->> 'cause' <> 'process_memory'
  );
begin
  return (
    with running as materialized (
      -- What a worker has claimed ahead needs no slot of its own.
      select worker.id as worker_id, job.queue, job.name, count(*) as jobs,
        count(*) filter (where job.claimed_at < v_at - interval '250 milliseconds') as lasting
      from weir.live_workers worker, lateral (
        select * from weir.running where worker_id = worker.id order by claimed_at limit worker.concurrency
      ) job
      where pool_host_id = p_id
      group by worker.id, job.queue, job.name
    ), figures as (
      select queue collate "C" as queue, waiting, startable, 0 as running, mean_runtime_ms, null::float8 as running_ms
      from weir.startable(p_queues, v_handlers, v_at)
      union all
      select queue, 0, 0, jobs, null, (select mean_ms from weir.recent_footprints where name = running.name)
      from running
      union all
      (select queue, 0, 0, 0, null, null from (
        select unnest(p_named) collate "C" as queue, v_at as at
        union all
        select name, v_at from weir.settings where scope = 'queue' and pattern is null
        union all
        -- A queue that a job's definition names is configured too.
        select value, v_at from weir.releases, jsonb_each_text(settings -> 'handlers') where current and value <> 'default'
        union all
        select queue, served_at from weir.queue_turns where served_at > v_at - interval '1 hour'
      ) known where queue like any (p_queues) group by queue order by max(at) desc limit c_most_idle_queues)
    ), queue as (
      select queue as name, sum(waiting) as waiting, sum(startable) as startable, sum(running) as running,
        coalesce(max(mean_runtime_ms), avg(running_ms)) as "meanRuntimeMs"
      from figures group by queue
    )
    select json_build_object(
      'queues', (
        select coalesce(json_agg(listed order by listed.place, listed.name), '[]') from (
          select queue.*, case when of_queue.paused then 0 else of_queue.min_slots end as "minSlots",
            (select min(place) from unnest(p_queues) with ordinality as served (pattern, place)
              where queue.name like pattern) as place,
            1 + (select count(*) from weir.pool_hosts
              where id <> p_id and expires_at > v_at and queue.name like any (queues)) as hosts
          from queue, weir.limits('queue', queue.name, v_at) of_queue
          where not of_queue.paused or queue.running > 0
        ) listed
      ),
      'running', (
        select coalesce(json_agg(
          json_build_object('workerId', worker_id, 'queue', queue, 'jobs', jobs, 'lasting', lasting)
        ), '[]')
        from (
          select worker_id, queue, sum(jobs) as jobs, sum(lasting) as lasting from running group by worker_id, queue
        ) by_queue
      ),
      'holding', exists (select from weir.live_workers where pool_host_id = p_id and held > 0),
      'cramped', (
        select coalesce(json_agg(json_build_object('name', handler.name, 'running', exists (
          select from weir.running job join weir.workers on id = worker_id
          where pool_host_id = p_id and job.name = handler.name
        )) order by handler.name), '[]')
        from (
          select key collate "C" as name from weir.live_workers, jsonb_each(deferred)
          where pool_host_id = p_id and value ->> 'cause' = 'process_memory'
          group by key having count(*) = (select count(*) from weir.live_workers where pool_host_id = p_id)
          offset 0
        ) handler
        where exists (select from weir.startable(p_queues, array[handler.name], v_at) where startable > 0)
      ),
      'unprepared', exists (select from weir.lanes where mode = 'prepare' and waiting > 0 and name = any (v_handlers)),
      'unsynced', (select id from weir.arrivals order by 1 limit 1) is not null
        or exists (select from weir.due_schedules)
        or coalesce(v_next_due <= v_at, false),
      'stirring', coalesce(v_next_due <= v_at + interval '2 seconds', false)
        or exists (select from weir.workers where pool_host_id = p_id and deferred <> '{}'),
      'footprintSum', (select sum(coalesce(alone_bytes, shared_bytes)) from weir.recent_footprints),
      'largestWorkerBytes', (select max(memory_bytes) from weir.workers where pool_host_id = p_id),
      'restarts', coalesce((select restarts from weir.pool_hosts where id = p_id), 0),
      'defaults', (select nullif(defaults, '{}') from weir.settings where scope = 'pool' and name = p_pool),
      'override', coalesce((
        select override from weir.settings
        where scope = 'pool' and name = p_pool and coalesce(override_until > v_at, true)
      ), '{}')
    )
  );
end $$;
