-- Sets connections aside for up to p_wanted more workers of one host's pool, and returns for how many. Postgres, the
-- database and the role each have a limit. Workers count with all that they may open, and pools split what is left.
-- The reservation stands in the pool's state until its supervisor publishes its new size.
create or replace function weir.reserve_connections(
  p_pool_host_id uuid, p_workers integer, p_wanted integer, p_per_worker integer, p_per_supervisor integer, p_share float8
) returns integer language plpgsql set jit = off as $$
declare
  v_granted integer;
begin
  perform pg_advisory_xact_lock(hashtextextended('weir.connections', 0));
  with planned as (
    select greatest(1, count(*)) as pools,
      p_per_supervisor * greatest(1, count(distinct (host, pid))) + p_per_worker * (p_workers + coalesce(
        sum(coalesce(state ->> 'reservedSize', state ->> 'size')::integer) filter (where id <> p_pool_host_id), 0
      )) as connections
    from weir.pool_hosts where expires_at > now()
  ), sessions as (
    select datname = current_database() as here, usename = session_user as ours, application_name = 'weir' as weirs
    from pg_stat_activity where datname is not null and usename is not null
  ), limits (most, of_database, of_role) as (values
    (current_setting('max_connections')::integer, false, false),
    ((select datconnlimit from pg_database where datname = current_database()), true, false),
    ((select rolconnlimit from pg_roles where rolname = session_user), false, true)
  )
  select least(p_wanted, greatest(0,
    min(ceil(floor((most * p_share - greatest(used.total, used.others + connections)) / p_per_worker) / pools))))
  into v_granted
  from limits, planned, lateral (
    select count(*) as total, count(*) filter (where not (here and weirs)) as others
    from sessions where (here or not of_database) and (ours or not of_role)
  ) used
  where most > 0;

  update weir.pool_hosts set state = state || jsonb_build_object('reservedSize', p_workers + v_granted)
  where id = p_pool_host_id and v_granted > 0;
  return v_granted;
end $$;
