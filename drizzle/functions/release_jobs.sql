-- Takes settled jobs out of a lease, which frees their slots and cost, and unparks the lanes that were waiting
-- for that. Needs the admission lock. Returns the gates at which someone may be waiting. p_held of the jobs are
-- known to be in the lease, so if it has no more, none need be looked for.
create or replace function weir.release_jobs(p_lease weir.leases, p_ids bigint[], p_held integer, p_at timestamptz)
returns text[] language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  c_most_woken constant integer := 16;
  v_queues text[];
  v_names text[];
  v_groups text[];
  v_gates text[];
begin
  with held as materialized (
    select chain, case
      when p_held = (select sum(cardinality(job_ids)) from unnest(p_lease.chains)) then '{}'
      when cardinality(job_ids) = 1 then case when job_ids[1] in (select unnest(p_ids)) then '{}' else job_ids end
      else array(select id from unnest(job_ids) id where id not in (select unnest(p_ids)))
    end as kept
    from unnest(p_lease.chains) chain
  ), shortened as (
    update weir.leases set last_claimed = 0, version = p_lease.version + 1, chains = array(
      select row((chain).queue, (chain).name, (chain).group_name, (chain).cost, (chain).claimed_at, kept)::weir.chain
      from held where kept <> '{}'
    )
    where (worker_id, channel) = (p_lease.worker_id, p_lease.channel)
  )
  select array_agg(distinct 'queue:' || queue), array_agg(distinct name), array_remove(array_agg(group_name), '')
  into v_queues, v_names, v_groups
  from (select distinct (chain).queue, (chain).name, (chain).group_name from held where kept = '{}') freed;

  v_gates := array(select gate from weir.refusals where gate = any (v_queues) and weir.crowds(refused_at, p_at));
  if exists (select from weir.lanes where parked) then
    -- Of a group with very many priorities, only the highest are woken now. A timer sees to the rest.
    with asleep as (
      select id, group_name,
        row_number() over (partition by group_name, name, queue, mode order by priority desc, head) as place
      from (
        select * from weir.lanes where group_name = any (v_groups) and parked
        union all
        select * from weir.lanes where group_name = '' and name = any (v_names) and parked
      ) lane
    ), woken as (
      update weir.lanes set parked = false where id = any (array(select id from asleep where place <= c_most_woken))
      returning weir.gate(group_name, name) as gate
    )
    select v_gates || array(select distinct gate from woken),
      (select array_agg(group_name) from asleep where place = c_most_woken + 1)
    into v_gates, v_groups;
    if v_groups is not null then perform weir.wake_soon(v_groups, p_at); end if;
  end if;

  delete from weir.cancellations where job_id in (select unnest(p_ids)) is true;
  return v_gates;
end $$;
