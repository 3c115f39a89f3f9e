-- Cancels scheduled and waiting jobs at once. A running job is asked to stop, and keeps its slot and cost until
-- its handler has ended. Returns how many jobs that makes.
create or replace function weir.cancel_jobs(p_ids bigint[]) returns integer language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_at timestamptz := weir.lock_admission();
  v_withdrawn bigint[] := weir.withdraw_jobs(p_ids);
  v_running bigint[] := array(select job_id from weir.held intersect select unnest(p_ids));
begin
  insert into weir.finished (job_id, state, queue, name, group_name, finished_at)
  select id, 'cancelled', queue, name, group_name, v_at from weir.jobs where id = any (v_withdrawn);

  if v_running <> '{}' then
    insert into weir.cancellations (job_id) select unnest(v_running) on conflict do nothing;
    notify weir, 'cancel';
  end if;
  return cardinality(v_withdrawn) + cardinality(v_running);
end $$;
