-- Enqueues the free job that moves each of these runs on, now or at its time in p_times, and returns the jobs'
-- ids in order. It goes ahead of all else, so that a run is never stuck behind its own fan-out.
create or replace function weir.wake_runs(p_ids bigint[], p_times timestamptz[] default null)
returns bigint[] language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_specs json;
  v_inputs json;
begin
  select json_agg(json_build_object(
      'name', name || ':advance', 'queue', queue, 'priority', 1000000000, 'cost', 0, 'maxAttempts', 3, 'runId', id,
      'runAt', due_at, 'traceparent', traceparent,
      -- Nobody knows the queue of a run that was started by name, so any worker that knows the name takes it first.
      'unprepared', case when queue is null then '{}'::json end
    ) order by ordinality),
    json_agg(json_build_object('run', id::text) order by ordinality)
  into v_specs, v_inputs
  from unnest(p_ids, p_times) with ordinality given (id, due_at),
    lateral (select name, queue, traceparent from weir.runs where id = given.id offset 0) run;
  if v_specs is null then return '{}'; end if;
  return weir.insert_jobs(v_specs, array(select generate_series(1, json_array_length(v_specs))), v_inputs);
end $$;
