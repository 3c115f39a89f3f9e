-- Cancels the jobs and children of the open branches of these transitions. Without `abort`, jobs that are running
-- are left to finish, so that a retry need not pay for them again. Needs the root's lock.
create or replace function weir.stop_branches(p_run bigint, p_stops json) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_jobs bigint[];
  v_children bigint[];
begin
  perform weir.lock_admission();
  select array_agg(job_id) filter (where abort or job_id not in (select job_id from weir.held)),
    array_agg(child_id) filter (where child_id is not null)
  into v_jobs, v_children
  from json_to_recordset(p_stops) as stop (seq integer, abort boolean), weir.branches branch
  where (run_id, branch.seq) = (p_run, stop.seq) and outcome is null;
  if v_jobs is not null then perform weir.cancel_jobs(array_remove(v_jobs, null)); end if;
  if v_children is not null then perform weir.cancel_runs(v_children); end if;
end $$;
