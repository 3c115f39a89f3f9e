-- Deletes the jobs among p_ids that are not running, and returns how many.
create or replace function weir.delete_jobs(p_ids bigint[]) returns integer language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_finished bigint[];
  v_withdrawn bigint[];
begin
  perform weir.lock_admission();
  with removed as (delete from weir.finished where job_id = any (p_ids) returning job_id)
  select array(select job_id from removed) into v_finished;
  v_withdrawn := weir.withdraw_jobs(p_ids);
  perform weir.lose_jobs(v_withdrawn);
  return weir.erase_jobs(v_finished || v_withdrawn);
end $$;
