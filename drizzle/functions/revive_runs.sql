-- Reopens failed and cancelled runs, each with a fresh deadline, and has a worker rerun what they are missing.
-- Ancestors that failed while waiting for them go on too. Needs the roots' locks. Returns how many runs that makes.
create or replace function weir.revive_runs(p_ids bigint[]) returns integer language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_at timestamptz := clock_timestamp();
  v_ids bigint[];
begin
  with recursive chosen as (
    select id, parent_id, parent_seq, parent_item from weir.runs
    where id = any (p_ids) and phase in ('failed', 'cancelled') and position ->> 'final' is null
    union
    select parent.* from chosen, lateral (
      select id, parent_id, parent_seq, parent_item from weir.runs
      where id = chosen.parent_id and seq = chosen.parent_seq and phase = 'failed' offset 0
    ) parent
    where chosen.parent_item is not null
  ), revived as (
    update weir.runs set phase = 'running', finished_at = null, hold = null, stopped_at = null, updated_at = v_at,
      stopped_ms = date_part('epoch', v_at - created_at) * 1000, version = version + 1
    from chosen where runs.id = chosen.id
    returning runs.id
  ), awaited as (
    update weir.branches set outcome = null, error = null, finished_at = null
    from chosen where (run_id, seq, item) = (parent_id, parent_seq, parent_item) and child_id = chosen.id
  ), told as (
    insert into weir.run_events (run_id, kind) select id, 'retry' from revived
  )
  select array(select id from revived) into v_ids;
  perform weir.rouse_runs(v_ids);
  return cardinality(v_ids);
end $$;
