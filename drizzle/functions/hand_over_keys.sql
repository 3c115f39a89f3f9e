-- Gives the keys of each job in p_from to the job at the same place in p_to.
create or replace function weir.hand_over_keys(p_from bigint[], p_to bigint[]) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  for place in 1 .. cardinality(p_from) loop
    continue when p_from[place] = p_to[place];
    update weir.job_keys set job_id = p_to[place] where job_id = p_from[place];
  end loop;
end $$;
