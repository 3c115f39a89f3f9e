-- Cancels runs with all their descendants and jobs, and returns how many runs and jobs that makes. One that may
-- have something to undo ends when a worker has seen to that, and the others at once. Needs the roots' locks.
create or replace function weir.cancel_runs(p_ids bigint[]) returns integer language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_at timestamptz := weir.lock_admission();
  v_tree bigint[] := weir.subtree(p_ids);
  v_cancelled bigint[];
  v_ended bigint[];
  v_freed bigint[];
  v_jobs integer;
  v_roots bigint[] := array(select root_id from weir.runs where id = any (p_ids));
begin
  with changed as (
    update weir.runs set version = version + 1, updated_at = v_at, paused = false, hold = null, stopped_at = null,
      missing = null, needed = 0, ending = case when undoable then 'cancelled' end,
      phase = case when undoable then 'running' else 'cancelled' end,
      finished_at = case when not undoable then v_at end
    where id = any (v_tree) and finished_at is null and ending is null
    returning id, seq, undoable
  ), left_behind as (
    update weir.transitions set outcome = 'cancelled', left_at = v_at
    from changed where (run_id, transitions.seq) = (changed.id, changed.seq) and outcome is null
  )
  select array(select id from changed), array(select id from changed where not undoable) into v_cancelled, v_ended;

  v_jobs := weir.cancel_jobs(array(
    select job.id from weir.runs run, lateral (select id, name from weir.jobs where run_id = run.id offset 0) job
    where run.id = any (v_tree) and not weir.is_free_job(job.name, run.name)
  ));

  -- What these runs could not afford no longer holds their ancestors.
  with freed as (
    update weir.runs set hold = null
    where root_id = any (v_roots) and hold is not null
      and ((hold ->> 'runId')::bigint in (select unnest(v_tree))) is true
    returning id
  )
  select array(select id from freed) into v_freed;
  if v_freed <> '{}' then perform weir.renew_holds(v_roots); end if;
  perform weir.report_to_parents(v_ended);
  perform weir.restart_runs(v_freed || v_cancelled);
  return cardinality(v_cancelled) + cardinality(v_freed) + v_jobs;
end $$;
