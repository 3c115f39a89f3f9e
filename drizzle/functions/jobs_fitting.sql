-- How many of p_jobs jobs, of about p_cost each, a gate has room for. p_used is its entry in `weir.usage()`, and
-- p_rate_room what is left of its rate.
create or replace function weir.jobs_fitting(
  p_jobs numeric, p_cost numeric, p_budget integer, p_limit integer, p_used jsonb, p_rate_room bigint
) returns bigint language sql immutable as $$
  select greatest(0, least(
    p_jobs, p_limit - coalesce((p_used -> 1)::integer, 0),
    floor(least(p_budget - coalesce((p_used -> 0)::bigint, 0), p_rate_room) / nullif(p_cost, 0))
  ))::bigint
$$;
