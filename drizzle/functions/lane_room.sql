-- The open lanes, each with the room left at its two gates (null where there is no limit), what others have
-- reserved there, and how many chains of tickets are worth reading. Budgets and rates are both in cost units,
-- so a gate's cost room is the lesser of the two, and all that keeps heavy jobs from starving serves both.
create or replace function weir.lane_room(
  p_worker weir.workers, p_appetite weir.appetite, p_at timestamptz
) returns table (
  lane weir.lanes, handler integer, number integer, line integer, turn integer, gate_number integer, served_at timestamptz,
  window_full boolean, limited boolean, budget integer, weight real, chain_length integer, quota integer,
  readable integer, reservation weir.reservations,
  queue_cost_room bigint, queue_slot_room integer, queue_reservation jsonb,
  gate_cost_room bigint, gate_slot_room integer, gate_reservation jsonb, paused boolean,
  queue_metered boolean, gate_metered boolean -- it has a rate limit
) language sql stable as $$
  with open as materialized (
    select *, 'queue:' || (lane).queue as queue_gate, weir.gate((lane).group_name, (lane).name) as gate,
      -- A turn is one group's lanes at one priority.
      (dense_rank() over (order by line, (lane).priority desc, wrapped, (lane).group_name))::integer as turn
    from weir.open_lanes(p_worker, p_appetite, p_at)
  ), known as materialized (
    -- Read only when some lane has a limit, since summing usage takes time in the number of running jobs.
    select weir.usage() as usage
  ), reserved as materialized (
    select jsonb_object_agg(held.scope || ':' || held.name, to_jsonb(held)) as gates
    from weir.held_reservations(p_at, array(select gate from open)) held
    where exists (select from weir.reservations where weir.reserves(since, p_at))
  ), limited as (
    select open.*, of_group.cost_budget as group_budget, coalesce(of_group.paused, false) as paused,
      least(queue_most_cost, of_group.most_cost) as budget,
      case when of_group.rate_units is not null then greatest(
        0, of_group.rate_units - weir.rate_in_use(gate, of_group.rate_per, (select weir.starting_units()), p_at)
      ) end as gate_rate_room,
      weir.gate_limit((lane).concurrency_limit, of_group.concurrency_limit, of_group.limit_overridden) as gate_limit,
      -- Turns share a line's quota equally. Within a turn, the lane with the oldest job may have to supply all of
      -- it; the others read about twice their part of the backlog, so that many handlers do not multiply the work.
      wanted::real / (max(turn) over level - min(turn) over level + 1) * case
        when (lane).head = min((lane).head) over same_turn then 1
        else least(1, 2.0 * greatest((lane).waiting, 1) / sum(greatest((lane).waiting, 1)) over same_turn)
      end as share,
      count(*) over same_turn > 1 as shares_turn, (lane).head = min((lane).head) over same_turn as oldest,
      sum((lane).waiting) over () as backlog
    from open left join lateral (
      select * from weir.limits('group', (lane).group_name, p_at)
      where (lane).mode <> 'prepare' and (lane).group_name <> ''
        and exists (select from weir.settings where scope = 'group')
      offset 0
    ) of_group on true
    window level as (partition by line, (lane).priority), same_turn as (partition by line, (lane).priority, turn)
  ), roomed as (
    select limited.*,
      least(queue_rate_room, case when queue_budget is not null then
        queue_budget - coalesce(((select usage from known) -> queue_gate -> 0)::bigint, 0) end) as queue_cost_room,
      case when queue_limit is not null then
        queue_limit - coalesce(((select usage from known) -> queue_gate -> 1)::integer, 0) end as queue_slot_room,
      least(gate_rate_room, case when group_budget is not null then
        group_budget - coalesce(((select usage from known) -> gate -> 0)::bigint, 0) end) as gate_cost_room,
      case when gate_limit is not null and (lane).mode <> 'prepare' then
        gate_limit - coalesce(((select usage from known) -> gate -> 1)::integer, 0) end as gate_slot_room,
      case
        -- A chain would take a turn's handlers out of their order where that order shows, hold more of a budget
        -- than it uses, or start many jobs on one job's part of a rate.
        when (lane).mode <> 'run' or coalesce(queue_rate_room, gate_rate_room) is not null
          or shares_turn and (coalesce(gate_limit, group_budget, queue_limit, queue_budget) is not null or p_worker.concurrency = 1)
          or (lane).min_cost < (lane).max_cost and coalesce(queue_budget, group_budget) is not null
        then 1
        -- With few jobs in all the open lanes there is no speed to gain, and turns stay one job each.
        else least(weir.chain_length(weight), greatest(1, backlog / 125))::integer
      end as chain_length,
      case when (lane).mode <> 'prepare' then (select gates from reserved) -> gate end as reserved
    from limited offset 0
  )
  select lane, handler, (row_number() over ())::integer, line, turn, (dense_rank() over (order by gate))::integer,
    served_at, window_full,
    num_nonnulls(queue_cost_room, queue_slot_room, gate_slot_room, reserved) > 0
      or ((lane).group_name <> '' and (lane).mode <> 'prepare'),
    budget, weight, chain_length, quota,
    case when paused then 0 else
      greatest(1, least(
        quota, gate_slot_room, gate_cost_room / nullif((lane).min_cost, 0),
        -- One more than the queue has room for, whose refusal shows that someone is waiting there.
        queue_slot_room + 1, queue_cost_room / nullif((lane).min_cost, 0) + 1
      ))::integer
        -- Reading a little further lets light jobs pass a heavy one that does not fit yet.
        + case when budget is not null and (lane).min_cost < (lane).max_cost then 16 else 0 end
    end,
    case when exists (select from weir.reservations) then
      (select reservations from weir.reservations where lane_id = (lane).id) end,
    queue_cost_room, queue_slot_room,
    case when coalesce(queue_most_cost, queue_limit) is not null then (select gates from reserved) -> queue_gate end,
    gate_cost_room, gate_slot_room,
    case when reserved is not null then reserved || jsonb_build_object(
      'slot_room', (reserved ->> 'own_limit')::integer - coalesce(((select usage from known) -> gate -> 1)::integer, 0)
    ) end,
    paused, queue_rate_room is not null, gate_rate_room is not null
  from roomed, lateral (
    select case when (lane).mode in ('apart', 'alone') then 1 else (not oldest)::integer + greatest(1, ceil(
      share * least(1.0 / chain_length, weir.most_chains()::real / (wanted * lines), case
        -- A job under a rate limit needs a slot that is free now.
        when coalesce(queue_rate_room, gate_rate_room) is not null and (lane).min_cost > 0
        then (p_appetite.slots + 1.0) / wanted
      end)
    ))::integer end as quota
  ) allowed
$$;
