-- Holds a run, and its ancestors up to the one whose limit it met, unless that limit has been changed or the run
-- cancelled since. Needs the root's lock.
create or replace function weir.hold_run(p_hold json) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_id bigint := p_hold ->> 'runId';
  v_owner_id bigint := p_hold ->> 'ownerId';
begin
  if weir.limit_of((select run from weir.runs run where id = v_owner_id), p_hold ->> 'limit')
    is distinct from (p_hold ->> 'max')::bigint
    or (select coalesce(ending, phase) from weir.runs where id = v_id) = 'cancelled' then
    return;
  end if;
  update weir.runs set hold = p_hold, stopped_at = coalesce(stopped_at, clock_timestamp()), version = version + 1,
    updated_at = clock_timestamp()
  -- An ancestor has a lower id than its descendants.
  where id = any (array(select id from weir.lineage(v_id) where id >= v_owner_id))
    and hold is null and ending is null and (finished_at is null or id = v_id);
end $$;
