-- Follows the lifting of a pause or a hold: the deadlines of those of these runs that have neither now run again.
create or replace function weir.restart_runs(p_ids bigint[]) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_at timestamptz := clock_timestamp();
begin
  update weir.runs set stopped_ms = stopped_ms + date_part('epoch', v_at - stopped_at) * 1000, stopped_at = null,
    version = version + 1, updated_at = v_at
  where id = any (p_ids) and stopped_at is not null and not paused and hold is null;
  perform weir.rouse_runs(p_ids);
end $$;
