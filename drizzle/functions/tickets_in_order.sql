-- The chains of tickets that a worker might claim, in the order it should try them. Between queues: those below
-- their floors, then whichever is furthest below its share, then the one served longest ago. In a queue: by
-- priority, then one chain from each group in turn, and in a group the oldest first. A lane with nothing to offer
-- gives one row with no ticket.
create or replace function weir.tickets_in_order(
  p_worker weir.workers, p_appetite weir.appetite, p_at timestamptz
) returns table (
  ticket bigint, last_ticket bigint, row_ids tid[], chain weir.chain, jobs integer, cost integer, input_bytes bigint,
  first boolean, cut_off boolean, ends_claim boolean, cheapest integer, waiting_by_queue boolean, empty_head bigint,
  lane_id uuid, lane integer, line integer, turn integer, handler integer, gate_number integer, priority integer,
  weight real, need integer, preparing boolean, floor_room real, lead real,
  window_full boolean, oversized boolean, limited boolean, grouped boolean, queue_gate text, gate text,
  queue_cost_room bigint, queue_slot_room integer, queue_reserved integer,
  gate_cost_room bigint, gate_slot_room integer, gate_reserved integer, queue_metered boolean, gate_metered boolean
) language sql stable as $$
  with room as materialized (
    select number, line, turn, served_at, gate_number,
      window_full, limited, budget, weight, chain_length, quota, readable, paused, queue_metered, gate_metered,
      queue_cost_room, queue_slot_room, queue_reservation, gate_cost_room, gate_slot_room, gate_reservation,
      (lane).id, (lane).head, (lane).priority, (lane).queue, (lane).name, (lane).group_name, (lane).mode,
      (lane).mode in ('apart', 'alone') as suspect, coalesce((lane).max_cost > budget, false) as oversized,
      -- Preparing a job does not count towards its handler's limit.
      case when (lane).mode = 'prepare' then cardinality(p_worker.handlers) + 1 else handler end as handler,
      (reservation).ticket as waiter, (reservation).since, (reservation).by_queue, (reservation).seen_at,
      case when weir.reserves((reservation).since, p_at) then (reservation).ticket else 0 end as reserver,
      coalesce((p_appetite.leads -> (lane).queue)::real, 0) as lead,
      coalesce((p_appetite.floors -> (lane).queue)::real, 0) as floor_room
    from weir.lane_room(p_worker, p_appetite, p_at)
  ), offered as (
    select room.*, ticket.*, row_number() over (partition by turn order by ticket) as round
    from room left join lateral (
      -- Slicing arrays is far cheaper than grouping rows.
      select position, tickets[start] as ticket, tickets[stop] as last_ticket, row_ids[start:stop],
        job_ids[start:stop], stop - start + 1 as jobs, cheapest, chains_read,
        case when start = stop or cheapest = dearest then costs[start]
          else (select max(cost) from unnest(costs[start:stop]) cost) end as cost,
        case when start = stop then sizes[start] when largest <= 1024 then largest * (stop - start + 1)
          else (select sum(size) from unnest(sizes[start:stop]) size) end as input_bytes
      from (
        select array_agg(ticket) as tickets, array_agg(row_id) as row_ids, array_agg(job_id) as job_ids,
          array_agg(cost) as costs, array_agg(input_bytes) as sizes, min(cost) as cheapest, max(cost) as dearest,
          max(input_bytes) as largest, count(*)::integer as tickets_read,
          (count(*)::integer + room.chain_length - 1) / room.chain_length as chains_read
        from (
          select ticket, ctid as row_id, job_id, cost, input_bytes from weir.ready
          where lane_id = room.id and ticket >= room.head and cost <= coalesce(room.budget, cost)
            -- The head cannot pass a ticket that is waiting, so too costly ones behind it would be read every time.
            and ticket <= case when room.oversized then 4096 + (
              select ticket from weir.ready where lane_id = room.id and ticket >= room.head and cost <= room.budget
              order by ticket limit 1
            ) else 9223372036854775807 end
          order by ticket limit room.readable * room.chain_length
        ) next
      ) read, generate_series(1, chains_read) position, lateral (
        select (position - 1) * room.chain_length + 1 as start, least(position * room.chain_length, tickets_read) as stop
      ) chain
      offset 0
    ) ticket on true
  ), lined_up as (
    -- Queues are compared by the slots that their jobs take up, so that slow jobs cannot crowd out quick ones.
    select *, row_number() over in_line as place,
      sum(coalesce(weight::float8 * jobs, 0)) over in_line - coalesce(weight::float8 * jobs, 0) as before
    from offered
    window in_line as (
      partition by line order by priority desc, coalesce(ticket > reserver, false), round, turn
      rows unbounded preceding
    )
  )
  select ticket, last_ticket, row_ids,
    row(queue, name, group_name, case when mode <> 'prepare' then cost end, p_at, job_ids)::weir.chain,
    jobs, cost, input_bytes,
    coalesce(position = 1, true),
    position = chains_read and case when chains_read = readable then readable >= quota and not suspect else oversized end,
    -- One suspect at a time; and once a reserver starts, the room read for the others is out of date.
    suspect or ticket = reserver, cheapest,
    case when ticket = waiter and seen_at > p_at - interval '1 second' then by_queue end,
    -- Whatever is left in an unpaused lane that offers nothing is too costly, so the head moves past it.
    case when ticket is null and not paused then (
      select last.ticket + 1 from weir.ready last
      where last.lane_id = lined_up.id and last.ticket >= lined_up.head and last.cost > lined_up.budget
      order by last.ticket desc limit 1
    ) end,
    id, number, line, turn, handler, gate_number, priority, weight * jobs,
    coalesce(p_appetite.needs[handler], 0), mode = 'prepare', floor_room, lead + before, window_full, oversized, limited,
    group_name <> '', 'queue:' || queue, weir.gate(group_name, name), queue_cost_room, queue_slot_room,
    weir.reserved_cost(queue_reservation, priority, case when ticket = waiter then since end),
    gate_cost_room,
    -- A reserver with a lower limit than this ticket's can start only once the gate is down to that limit.
    least(gate_slot_room, case when gate_reserved is not null and gate_reservation ->> 'slot_room' is not null
      then greatest(1, (gate_reservation ->> 'slot_room')::integer) end),
    gate_reserved, queue_metered, gate_metered
  from lined_up, lateral (
    select weir.reserved_cost(gate_reservation, priority, case when ticket = waiter then since end) as gate_reserved
  ) bound
  order by
    case when mode = 'alone' then 0 when mode = 'prepare' then 1 when before < floor_room then 2 else 3 end,
    -- Within each of those ranks this must rise along a lane: the claim takes a lane's tickets to come in order.
    case when mode in ('alone', 'prepare') or before < floor_room then before else lead + before end,
    served_at nulls first, line, place
$$;
