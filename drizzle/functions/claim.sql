-- Takes the tickets that fit the worker and every limit, in fair order, and returns them as chains. Needs the
-- admission lock.
create or replace function weir.claim(
  p_worker weir.workers, p_appetite weir.appetite, p_at timestamptz,
  out chains weir.chain[],
  out promised integer, -- megabytes that they are expected to take
  out more boolean, -- asking again at once may give more
  out full_gates text[], -- nobody needs waking for these
  out metered bigint[] -- the jobs that count against a rate limit; null if none
) language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  c_most_input_bytes constant integer := 8 * 1024 * 1024;
  c_least_capacity constant real := 0.0001; -- less is what rounding leaves of none
  next record;
  v_slots integer := p_appetite.slots;
  v_capacity real := p_appetite.capacity;
  -- The part of that which is kept for floors.
  v_kept real := weir.kept_for_floors(p_appetite.floors);
  v_from_floor real;
  v_owed boolean := false; -- a queue that is below its share has unread tickets
  v_count integer := 0; -- chains
  v_bytes bigint := 0;
  v_rows tid[] := '{}';
  v_window_full boolean := false;
  v_gate text;
  v_gate_fits boolean;
  v_queue_fits boolean;
  v_crowded text[];
  v_refused text[] := '{}';
  v_swept text[] := '{}'; -- each gate and handler whose lower priorities have been parked
  v_refused_rates text[] := '{}';
  v_waiters weir.reservations[] := '{}';
  -- What this claim has added, by line, gate and handler. Unset entries are null.
  v_line_weight real[] := '{0}';
  v_line_cost bigint[] := '{0}';
  v_line_jobs integer[] := '{0}';
  v_gate_cost bigint[] := '{0}';
  v_gate_jobs integer[] := '{0}';
  v_handler_jobs integer[] := '{0}';
  v_cost_room bigint;
  v_slot_room integer;
  -- By line: the turn served last, and the lowest priority that may still be served. By turn: whether it is over.
  v_last_served weir.turns[] := '{null}';
  v_lowest integer[] := '{null}';
  v_turn_over boolean[] := '{false}';
  -- By lane: what to write back. A lane is stuck once a ticket has been passed over, and shut once none can fit.
  v_lanes uuid[] := '{null}';
  v_taken integer[] := '{0}';
  v_heads bigint[] := '{null}';
  v_stuck boolean[] := '{false}';
  v_shut boolean[] := '{false}';
  v_park boolean[] := '{false}';
  v_oversized boolean[] := '{false}';
begin
  chains := '{}';
  promised := 0;
  more := false;
  full_gates := '{}';

  for next in select * from weir.tickets_in_order(p_worker, p_appetite, p_at) loop
    continue when v_shut[next.lane] or v_turn_over[next.turn] or next.priority < v_lowest[next.line];

    if next.first then
      v_lanes[next.lane] := next.lane_id;
      v_oversized[next.lane] := next.oversized;
      v_window_full := v_window_full or next.window_full;
      if next.ticket is null then
        v_park[next.lane] := true;
        v_heads[next.lane] := next.empty_head;
        continue;
      end if;
    end if;

    v_from_floor := 0;
    if v_kept > 0 and not next.preparing then
      v_from_floor := greatest(0, least(next.weight, next.floor_room - coalesce(v_line_weight[next.line], 0)));
    end if;
    -- Preparing takes no time, so it may use even a kept slot.
    if not next.preparing and (
      v_from_floor = 0 and (v_capacity - v_kept < c_least_capacity or v_owed and next.lead >= 0)
      or promised + next.need > p_appetite.process_room
    ) then
      v_stuck[next.lane] := true;
      continue;
    end if;

    if next.limited then
      v_cost_room := next.gate_cost_room - coalesce(v_gate_cost[next.gate_number], 0);
      v_slot_room := next.gate_slot_room
        - coalesce(case when next.grouped then v_gate_jobs[next.gate_number] else v_handler_jobs[next.handler] end, 0);
      v_gate_fits := weir.has_room(next.cost, v_cost_room, v_slot_room, next.gate_reserved);
      v_queue_fits := weir.has_room(
        next.cost, next.queue_cost_room - coalesce(v_line_cost[next.line], 0),
        next.queue_slot_room - coalesce(v_line_jobs[next.line], 0), next.queue_reserved
      );

      if not (v_gate_fits and v_queue_fits) then
        v_shut[next.lane] := next.cheapest > least(v_cost_room, next.queue_cost_room - coalesce(v_line_cost[next.line], 0));
        continue when v_stuck[next.lane];
        v_stuck[next.lane] := true;
        v_heads[next.lane] := next.ticket;
        v_gate := case when v_gate_fits then next.queue_gate else next.gate end;
        if v_slots > 0 then v_refused := v_refused || v_gate; end if;
        if (case when v_gate_fits then next.queue_metered else next.gate_metered end) then
          v_refused_rates := v_refused_rates || v_gate;
        end if;
        -- Room that is only reserved is worth waking the reserver's worker for.
        if (case when v_gate_fits then next.queue_reserved else next.gate_reserved end) is null then
          full_gates := full_gates || v_gate;
        end if;
        if next.waiting_by_queue is distinct from v_gate_fits then
          v_waiters := v_waiters
            || row(next.lane_id, next.ticket, p_at, next.cost, v_gate_fits, p_at, next.gate)::weir.reservations;
        end if;

        if next.first and not weir.has_room(next.cheapest, v_cost_room, v_slot_room, next.gate_reserved) then
          v_park[next.lane] := true;
          if weir.has_room(next.cheapest, v_cost_room, v_slot_room, null) then
            -- A reservation can end with no settle to wake the lane.
            perform weir.wake_soon(array[(next.chain).group_name], p_at);
          elsif next.window_full and (next.gate || ':' || next.handler) <> all (v_swept) then
            v_swept := v_swept || (next.gate || ':' || next.handler);
            perform weir.park_behind(next.lane_id, v_cost_room, v_slot_room);
          end if;
        end if;
        continue;
      end if;

      if next.cost > 0 and (next.queue_metered or next.gate_metered) then
        -- It needs a slot that is free now, and there would never be one if others were claimed ahead in its turn.
        exit when v_slots <= 0;
        metered := metered || (next.chain).job_ids;
      end if;

      -- Claiming ahead would idle room that another worker is waiting for.
      if v_slots <= 0 then
        if v_crowded is null then
          v_crowded := array(select gate from weir.refusals where weir.crowds(refused_at, p_at));
        end if;
        if next.gate = any (v_crowded) or next.queue_gate = any (v_crowded) then
          v_stuck[next.lane] := true;
          continue;
        end if;
      end if;

      v_line_cost[next.line] := coalesce(v_line_cost[next.line], 0) + next.cost;
      v_line_jobs[next.line] := coalesce(v_line_jobs[next.line], 0) + 1;
      v_gate_cost[next.gate_number] := coalesce(v_gate_cost[next.gate_number], 0) + next.cost;
      v_gate_jobs[next.gate_number] := coalesce(v_gate_jobs[next.gate_number], 0) + 1;
      if not weir.has_room(next.cheapest, v_cost_room - next.cost, v_slot_room - 1, null) then
        full_gates := full_gates || next.gate;
      end if;
    end if;

    v_count := v_count + 1;
    if not next.preparing then
      v_slots := v_slots - 1;
      v_last_served[next.line] :=
        row((next.chain).queue, p_worker.repertoire, next.priority, (next.chain).group_name, p_at)::weir.turns;
    end if;
    chains[v_count] := next.chain;
    v_rows := v_rows || next.row_ids;
    v_handler_jobs[next.handler] := coalesce(v_handler_jobs[next.handler], 0) + 1;
    v_taken[next.lane] := coalesce(v_taken[next.lane], 0) + next.jobs;
    if v_stuck[next.lane] is not true then v_heads[next.lane] := next.last_ticket + 1; end if;
    v_line_weight[next.line] := coalesce(v_line_weight[next.line], 0) + next.weight;
    v_capacity := v_capacity - next.weight;
    v_kept := v_kept - v_from_floor;
    promised := promised + next.need;
    v_bytes := v_bytes + next.input_bytes;

    -- The lane's unread tickets come before its group's younger ones and before any lower priority.
    if next.cut_off then
      v_turn_over[next.turn] := true;
      v_lowest[next.line] := next.priority;
      v_owed := v_owed or (next.lead + next.weight < 0 and not next.preparing);
      more := true;
    end if;
    if v_capacity < c_least_capacity or v_bytes >= c_most_input_bytes or v_count = weir.most_chains()
      or next.ends_claim then
      more := true;
      exit;
    end if;
  end loop;

  more := more or (v_window_full and (v_count > 0 or true = any (v_park)));
  if v_count > 0 then
    delete from weir.ready where ctid = any (v_rows);
    perform weir.note_turns(v_last_served);
  end if;
  if cardinality(array_remove(v_lanes, null)) > 0 then
    perform weir.update_lanes(v_lanes, v_taken, v_heads, v_park, v_oversized);
  end if;
  if v_waiters <> '{}' or v_refused <> '{}' then perform weir.note_refusals(v_waiters, v_refused, p_at); end if;
  if v_refused_rates <> '{}' then perform weir.wake_for_rates(v_refused_rates, p_at); end if;
end $$;
