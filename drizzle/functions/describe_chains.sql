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
      'spentAttempts', json_agg(spent_attempts), 'crashes', json_agg(crashes),
      'waitedMs', json_agg((date_part('epoch', p_at - ready_at) * 1000)::bigint),
      'inputs', json_agg(input),
      'uniqueKeys', json_object_agg(id, true) filter (where has_unique_key),
      'unprepared', json_object_agg(id, unprepared) filter (where unprepared is not null),
      'runIds', json_object_agg(id, run_id::text) filter (where run_id is not null),
      'runs', weir.load_small_runs(array_agg(run_id) filter (where run_id is not null)),
      'traceparents', json_object_agg(id, traceparent) filter (where traceparent is not null)
    )
    from (select unnest(job_ids) as job_id from unnest(p_chains)) claimed,
      lateral (select * from weir.jobs where id = claimed.job_id offset 0) job
  );
end $$;
