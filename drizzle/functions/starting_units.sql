-- The cost of the jobs that were claimed under a rate limit and are not yet known to have started, as {gate: units}.
create or replace function weir.starting_units() returns jsonb language plpgsql stable as $$
begin
  return (
    select coalesce(jsonb_object_agg(gate, units), '{}')
    from (
      select coalesce('queue:' || chain.queue, 'group:' || chain.group_name) as gate, sum(chain.cost) as units
      from weir.leases lease, unnest(lease.chains) chain
      where lease.starting is not null and chain.job_ids[1] = any (lease.starting)
      group by grouping sets (chain.queue, chain.group_name)
    ) used
  );
end $$;
