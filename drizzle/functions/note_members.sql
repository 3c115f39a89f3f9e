-- Has those of these jobs that are in a batch counted again when the transaction commits.
create or replace function weir.note_members(p_ids bigint[]) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  insert into weir.batch_changes (job_ids)
  select array_agg(job_id) from weir.batch_members where job_id = any (p_ids) having count(*) > 0;
end $$;
