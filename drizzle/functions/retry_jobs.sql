-- Retries jobs, those of a workflow or machine through their run, and returns how many.
create or replace function weir.retry_jobs(p_ids bigint[]) returns integer language plpgsql as $$
declare
  v_of_runs record;
begin
  perform weir.lock_admission();
  select * into v_of_runs from weir.retry_run_jobs(p_ids);
  return v_of_runs.retried + weir.reopen_jobs(v_of_runs.rest);
end $$;
