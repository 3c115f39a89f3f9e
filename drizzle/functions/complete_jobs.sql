-- Records completed jobs and returns how many. Only jobs in the lease count, which fences out a stale worker. It changes
-- no usage, so it runs before the admission lock is taken. Times come as ages, so that the worker's clock does not
-- matter. Null results at the end may be left out.
create or replace function weir.complete_jobs(
  p_lease weir.leases, p_worker text, p_ids bigint[], p_started_ago integer[], p_ended_ago integer[], p_results json
) returns integer language plpgsql
set enable_nestloop = off set enable_mergejoin = off set enable_hashjoin = on
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_completed integer;
begin
  insert into weir.finished (job_id, state, queue, name, group_name, worker, started_at, finished_at, result)
  select job_id, 'completed', queue, name, group_name, p_worker, now() - started_ago * interval '1 millisecond',
    now() - ended_ago * interval '1 millisecond', coalesce(result, 'null')
  from rows from (unnest(p_ids), unnest(p_started_ago), unnest(p_ended_ago), json_array_elements(p_results))
    as run (job_id, started_ago, ended_ago, result)
  join (select queue, name, group_name, unnest(job_ids) as job_id from unnest(p_lease.chains)) held using (job_id);
  get diagnostics v_completed = row_count;
  return v_completed;
end $$;
