-- `weir.store_jobs`, for callers that need not know which of the jobs were there already.
create or replace function weir.insert_jobs(p_specs json, p_spec_numbers integer[], p_inputs json)
returns bigint[] language plpgsql as $$
begin
  return array(select abs(id) from unnest(weir.store_jobs(p_specs, p_spec_numbers, p_inputs)) id);
end $$;
