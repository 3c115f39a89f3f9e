-- Adds members to a batch that this transaction has made, and returns its size.
create or replace function weir.extend_batch(p_id bigint, p_specs json, p_spec_numbers integer[], p_inputs json)
returns integer language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_total integer;
begin
  insert into weir.batch_members (job_id, batch_id, state)
  select job_id, p_id, 'pending' from unnest(weir.store_jobs(p_specs, p_spec_numbers, p_inputs)) job_id;
  update weir.batches set total = total + cardinality(p_spec_numbers) where id = p_id returning total into v_total;
  return v_total;
end $$;
