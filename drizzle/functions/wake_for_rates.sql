-- Sets a timer for when each of these gates' rate limits next regains room, unless an earlier one is set. A
-- queue's lanes are never parked for its own limits, so there it is enough that workers ask again.
create or replace function weir.wake_for_rates(p_gates text[], p_at timestamptz) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  insert into weir.wakeups (due_at, scope, name)
  select timer.due_at, timer.scope, gate.name
  from (
    select distinct id, split_part(id, ':', 1) as scope, substr(id, strpos(id, ':') + 1) as name from unnest(p_gates) id
  ) gate, weir.limits(gate.scope, gate.name, p_at) allowed, lateral (
    select coalesce(min(last_start_at), p_at) + allowed.rate_per as due_at,
      case gate.scope when 'queue' then 'claim' else gate.scope end as scope
    from weir.rate_window(gate.id, allowed.rate_per, p_at)
  ) timer
  where timer.due_at is not null and not exists (
    select from weir.wakeups earlier
    where earlier.name = gate.name collate "C" and earlier.due_at <= timer.due_at and earlier.scope = timer.scope
    offset 0
  );
end $$;
