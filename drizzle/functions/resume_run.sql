-- Sets the limits in p_limits, unpauses the run and its descendants, and lets go of the runs that its limits held
-- and now have room for. Says whether anything changed; nothing does if a limit is below what is used.
create or replace function weir.resume_run(p_id bigint, p_limits json) returns boolean language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_run weir.runs := weir.lock_run(p_id);
  v_tree bigint[] := weir.subtree(array[p_id]);
  v_ids bigint[];
  v_sets_limits boolean := p_limits::text <> '{}';
begin
  if v_sets_limits then
    update weir.runs set version = version + 1,
      max_transitions = coalesce("maxTransitions", max_transitions),
      max_for_each_items = coalesce("maxForEachItems", max_for_each_items),
      max_state_bytes = coalesce("maxStateBytes", max_state_bytes),
      max_cost_units = coalesce("maxCostUnits", max_cost_units),
      max_started_workflows = coalesce("maxStartedWorkflows", max_started_workflows)
    from json_to_record(p_limits) as given ("maxTransitions" integer, "maxForEachItems" integer,
      "maxStateBytes" integer, "maxCostUnits" bigint, "maxStartedWorkflows" integer)
    where id = p_id and (
      "maxTransitions" < transitions or "maxForEachItems" < for_each_items or "maxStateBytes" < state_bytes
      or "maxCostUnits" < cost_units or "maxStartedWorkflows" < started_workflows
    ) is not true
    returning runs.* into v_run;
    if not found then return false; end if;
  end if;

  with stopped as (
    select id, case when hold ->> 'ownerId' = p_id::text then weir.limit_of(v_run, hold ->> 'limit') end as raised_to
    from weir.runs where id = any (v_tree) and (paused or v_sets_limits and hold ->> 'ownerId' = p_id::text)
  ), changed as (
    update weir.runs set paused = false, hold = case
      when raised_to is null then hold
      when raised_to < (hold ->> 'used')::bigint + (hold ->> 'needed')::bigint
        then jsonb_set(hold::jsonb, '{max}', to_jsonb(raised_to))::json
    end
    from stopped where runs.id = stopped.id
    returning runs.id
  )
  select array(select id from changed) into v_ids;
  if v_sets_limits then perform weir.renew_holds(array[v_run.root_id]); end if;
  perform weir.restart_runs(v_ids || p_id);
  return v_sets_limits or v_ids <> '{}';
end $$;
