-- Records the tickets that found no room, and the gates that turned away a worker with a free slot.
create or replace function weir.note_refusals(p_waiters weir.reservations[], p_gates text[], p_at timestamptz)
returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  with in_line as materialized (
    select lane.* from weir.reservations, lateral (
      select queue, name, mode, priority from weir.lanes where id = lane_id and not parked offset 0
    ) lane
    where by_queue and lane_id <> all (array(select lane_id from unnest(p_waiters)))
  )
  insert into weir.reservations as reservation
  select lane_id, ticket, since, cost, by_queue, seen_at, gate from (
    select waiter.*, lane.*,
      row_number() over (partition by lane.queue, lane.name, waiter.by_queue order by waiter.ordinality) as place
    from unnest(p_waiters) with ordinality as waiter,
      lateral (select queue, name, mode, priority from weir.lanes where id = waiter.lane_id offset 0) lane
  ) waiter
  -- A full queue refuses all its lanes, however many there are. Only one can reserve it at a time, so it is
  -- enough to keep a short line. Only those that are sure to start before this one may keep it out.
  where not by_queue or place <= 16 and place + (
    select count(*) from in_line
    where (queue, name, mode) = (waiter.queue, waiter.name, waiter.mode) and priority >= waiter.priority
  ) <= 16
  on conflict (lane_id) do update set
    since = case when reservation.ticket = excluded.ticket then reservation.since else excluded.since end,
    ticket = excluded.ticket, cost = excluded.cost, by_queue = excluded.by_queue, seen_at = excluded.seen_at;

  insert into weir.refusals (gate, refused_at)
  select distinct refused, p_at from unnest(p_gates) refused
  where not exists (
    select from weir.refusals where gate = refused and refused_at > p_at - interval '1 second' offset 0
  )
  on conflict (gate) do update set refused_at = excluded.refused_at;
end $$;
