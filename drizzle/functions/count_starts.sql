-- Enters a lease's started jobs in their rate limits' windows. Needs the admission lock.
--
-- A claim is not a start: the reply may be slow, or the worker busy. So a claimed job counts against its rate limits
-- with no end until its worker next speaks, and its window runs from then, which is never before its handler was
-- called. p_unstarted are still waiting for that, or are being given back, in which case they never count.
create or replace function weir.count_starts(p_lease weir.leases, p_unstarted bigint[], p_at timestamptz)
returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  c_buckets constant integer := 100;
begin
  insert into weir.rate_buckets as bucket (gate, ends_at, last_start_at, expires_at, units)
  select started.scope || ':' || started.name, slice.ends_at, p_at, slice.ends_at + allowed.rate_per, started.units
  from (
    select gate.scope, gate.name, sum(chain.cost) as units
    from unnest(p_lease.chains) chain, lateral (values ('queue', chain.queue), ('group', chain.group_name)) gate (scope, name)
    where chain.job_ids[1] = any (p_lease.starting) and chain.job_ids[1] <> all (p_unstarted)
    group by gate.scope, gate.name
  ) started, weir.limits(started.scope, started.name, p_at) allowed, lateral (
    select date_bin(allowed.rate_per / c_buckets, p_at, 'epoch') + allowed.rate_per / c_buckets as ends_at
  ) slice
  where allowed.rate_units is not null
  on conflict (gate, ends_at) do update set
    units = bucket.units + excluded.units,
    last_start_at = greatest(bucket.last_start_at, excluded.last_start_at),
    expires_at = greatest(bucket.expires_at, excluded.expires_at);

  update weir.leases set starting = (
    select array_agg(chain.job_ids[1]) from unnest(p_lease.chains) chain
    where chain.job_ids[1] = any (p_lease.starting) and chain.job_ids[1] = any (p_unstarted)
  )
  where (worker_id, channel) = (p_lease.worker_id, p_lease.channel);
end $$;
