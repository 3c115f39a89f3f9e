-- What a worker needs in order to run claimed chains: `Claimed` in lib/workers/protocol.ts. The jobs come as
-- columns, which are quicker to build and to parse than an object for each.
create or replace function weir.describe_chains(p_chains weir.chain[], p_at timestamptz)
returns json language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  if p_chains = '{}' then return null; end if;
  return (
    select json_build_object(
      'chains', (select json_agg(json_build_array(queue, name, group_name, job_ids)) from unnest(p_chains)),
      'spentAttempts', json_object_agg(id, spent_attempts) filter (where spent_attempts > 0),
      'crashes', json_object_agg(id, crashes) filter (where crashes > 0),
      'waitedMs', json_agg((date_part('epoch', p_at - ready_at) * 1000)::bigint),
      'inputs', json_agg(input),
      'uniqueKeys', json_object_agg(id, true) filter (where has_unique_key),
      'unprepared', json_object_agg(id, unprepared) filter (where unprepared is not null),
      'runIds', json_object_agg(id, run_id::text) filter (where run_id is not null),
      'runs', weir.load_small_runs(array_agg(run_id) filter (where run_id is not null)),
      'traceparents', json_object_agg(id, traceparent) filter (where traceparent is not null)
    )
    from (
      select unnest(case when further > 0 then job_ids[:1] else job_ids end) as first_id, further
      from (
        -- Jobs that were enqueued together have consecutive ids, and one scan reads them sooner than a probe each.
        select job_ids, case
          when job_ids[cardinality(job_ids)] - job_ids[1] = nullif(cardinality(job_ids) - 1, 0)
            and job_ids = array(select generate_series(job_ids[1], job_ids[cardinality(job_ids)]))
          then cardinality(job_ids) - 1 else 0
        end as further
        from unnest(p_chains) offset 0
      ) chain
    ) span, lateral (select * from weir.jobs where id between first_id and first_id + further order by id offset 0) job
  );
end $$;
