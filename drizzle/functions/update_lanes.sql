-- Writes back what a claim did to each lane it looked at. The arrays are parallel, with nulls for no change.
create or replace function weir.update_lanes(
  p_ids uuid[], p_taken integer[], p_heads bigint[], p_park boolean[], p_oversized boolean[]
) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_emptied uuid[];
begin
  with updated as (
    update weir.lanes lane set
      waiting = waiting - coalesce(change.taken, 0),
      -- Heads rank a group's lanes for the claim's window, so one that lagged would keep out older jobs.
      head = coalesce(case when waiting > change.taken then (
        select ticket from weir.ready where lane_id = lane.id and ticket >= change.head order by ticket limit 1
      ) end, change.head, lane.head),
      parked = coalesce(change.park, false),
      oversized = lane.oversized or change.oversized
    from unnest(p_ids, p_taken, p_heads, p_park, p_oversized) as change (id, taken, head, park, oversized)
    where lane.id = change.id and (change.taken > 0 or change.park or change.head <> lane.head)
    returning lane.id, lane.waiting
  )
  select array_agg(id) into v_emptied from updated where waiting = 0;

  delete from weir.reservations
  where lane_id = any (p_ids) and not exists (
    select from weir.ready where lane_id = reservations.lane_id and ticket = reservations.ticket offset 0
  );
  if v_emptied is not null then perform weir.drop_empty_lanes(v_emptied); end if;
end $$;
