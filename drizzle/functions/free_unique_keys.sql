-- Frees the unique keys of jobs that are about to start. It waits for the commits that count on them. Ordering by
-- the hash itself would tempt the planner to walk that whole index.
create or replace function weir.free_unique_keys(p_ids bigint[]) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  delete from weir.job_keys where hash = any (array(
    select hash from weir.job_keys where job_id = any (p_ids) and is_unique order by uuid_send(hash) for update
  ));
end $$;
