-- Whether one more job of this cost passes a gate, leaving room for a reserved job if there is one. A free
-- job takes none of the cost that is reserved.
create or replace function weir.has_room(p_cost integer, p_cost_room bigint, p_slot_room integer, p_reserved integer)
returns boolean language sql immutable as $$
  select coalesce(p_cost + coalesce(p_reserved, 0) * (p_cost > 0)::integer <= p_cost_room, true)
    and coalesce(p_slot_room > (p_reserved is not null)::integer, true)
$$;
