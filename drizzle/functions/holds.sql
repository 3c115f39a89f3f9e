-- Whether a job is in a worker's lease. What a handler writes through its ctx is fenced by this.
create or replace function weir.holds(p_worker_id bigint, p_job_id bigint) returns boolean language plpgsql stable as $$
begin
  return exists (
    select from weir.leases lease, unnest(lease.chains) chain
    where lease.worker_id = p_worker_id and p_job_id = any (chain.job_ids)
  );
end $$;
