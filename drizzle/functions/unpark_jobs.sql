-- Puts the jobs of these events back in line, for the times at which they were due.
create or replace function weir.unpark_jobs(p_run bigint, p_event_ids bigint[]) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_at timestamptz := weir.lock_admission();
  v_ids bigint[];
  v_times timestamptz[];
  v_withdrawn bigint[];
begin
  with consumed as (
    delete from weir.run_events where (run_id, kind) = (p_run, 'parked') and id = any (p_event_ids)
    returning job_id, due_at
  )
  select array_agg(job_id), array_agg(due_at) into v_ids, v_times
  from consumed where (select ready_at from weir.jobs where id = job_id) = weir.parked_until();
  if v_ids is null then return; end if;

  v_withdrawn := weir.withdraw_jobs(v_ids);
  update weir.jobs set ready_at = job.due_at from unnest(v_ids, v_times) job (id, due_at) where jobs.id = job.id;
  perform weir.place_jobs(v_withdrawn, v_at);
end $$;
