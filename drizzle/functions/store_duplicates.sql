-- Makes the jobs that `weir.keep_duplicates` finds are needed after all.
-- A commit must neither fail nor hang over a key. If another transaction has it, a job too many is the safe side.
create or replace function weir.store_duplicates(p_specs json, p_inputs json) returns void language plpgsql
set lock_timeout = '500ms' as $$
declare
  v_numbers integer[] := array(select generate_series(1, json_array_length(p_specs)));
begin
  perform weir.store_jobs(p_specs, v_numbers, p_inputs);
exception when lock_not_available or serialization_failure or deadlock_detected then
  perform weir.store_jobs(
    (select json_agg(spec - 'uniqueKey') from jsonb_array_elements(p_specs::jsonb) spec), v_numbers, p_inputs
  );
end $$;
