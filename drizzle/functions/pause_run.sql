-- Pauses a run and its descendants. Their running jobs finish, and the others wait. Says whether the run changed.
create or replace function weir.pause_run(p_id bigint) returns boolean language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_run weir.runs := weir.lock_run(p_id);
  v_ids bigint[];
  v_jobs bigint[];
  v_at timestamptz;
begin
  if v_run.finished_at is not null or v_run.ending is not null or v_run.paused is not false then return false; end if;
  v_at := weir.lock_admission();
  with changed as (
    update weir.runs set paused = true, stopped_at = coalesce(stopped_at, v_at), version = version + 1, updated_at = v_at
    where id = any (weir.subtree(array[p_id])) and finished_at is null and ending is null and not paused
    returning id
  )
  select array(select id from changed) into v_ids;

  v_jobs := weir.withdraw_jobs(array(select id from weir.jobs where run_id = any (v_ids)));
  perform weir.park_jobs(v_jobs, '{}');
  perform weir.place_jobs(v_jobs, v_at);
  perform weir.rouse_runs(v_ids);
  return true;
end $$;
