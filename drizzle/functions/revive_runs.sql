-- Reopens failed and cancelled runs, each with a fresh deadline, and has a worker rerun what they are missing.
-- Ancestors that failed while waiting for them go on too, unless only compensations are missing. A run stays as it is
-- while such an ancestor is being undone, which would otherwise wait for it. Needs the roots' locks. Returns how many
-- runs that makes.
create or replace function weir.revive_runs(p_ids bigint[]) returns integer language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_at timestamptz := clock_timestamp();
  v_ids bigint[];
begin
  with recursive line as (
    select id as origin, id, parent_id, parent_seq, parent_item, false as undoing,
      position ->> 'unwinding' is null as goes_on
    from weir.runs where id = any (p_ids) and phase in ('failed', 'cancelled') and position ->> 'final' is null
    union all
    select origin, parent.*, true from line, lateral (
      select id, parent_id, parent_seq, parent_item, ending is not null from weir.runs
      where id = line.parent_id and (seq = line.parent_seq and phase = 'failed' or ending is not null) offset 0
    ) parent
    where line.parent_item is not null and goes_on and not undoing
  ), chosen as (
    select distinct id, parent_id, parent_seq, parent_item from line
    where origin not in (select origin from line where undoing)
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
