-- Whether a job is sure to pass both its gates without their use being added up: each has no limit, or is empty and
-- large enough. A rate has to be counted, so it always hinders.
create or replace function weir.is_unhindered(p_job weir.arrivals, p_at timestamptz) returns boolean language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  return not exists (
    select from (values ('queue', p_job.queue, null), ('group', p_job.group_name, p_job.concurrency_limit))
        gate (scope, name, own_limit),
      weir.limits(scope, gate.name, p_at) allowed
    where paused or rate_units is not null or p_job.max_cost > most_cost
      or coalesce(cost_budget, concurrency_limit, own_limit) is not null and weir.usage()
        ? case scope when 'queue' then 'queue:' || p_job.queue else weir.gate(p_job.group_name, p_job.name) end
  );
end $$;
