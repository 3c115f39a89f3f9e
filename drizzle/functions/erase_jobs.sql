-- Removes the bodies and history of jobs that are no longer anywhere, and returns how many.
create or replace function weir.erase_jobs(p_ids bigint[]) returns integer language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  delete from weir.attempts where job_id = any (p_ids);
  delete from weir.jobs where id = any (p_ids);
  with output as (delete from weir.job_output where job_id = any (p_ids) returning job_id)
  delete from weir.job_logs where job_id = any (array(select job_id from output));
  -- A locked key is being replaced by an open transaction, which this must not wait for. Job 0 has spare reservations.
  delete from weir.job_keys where hash = any (array(
    select hash from weir.job_keys where job_id = any (p_ids || 0::bigint) for update skip locked
  ));
  perform weir.note_members(p_ids);
  return cardinality(p_ids);
end $$;
