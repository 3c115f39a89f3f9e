-- What a worker needs in order to decide on these runs: a `Snapshot` (lib/runs/snapshot.ts) for each. Only those in
-- p_advancing come with their events and branches.
create or replace function weir.load_runs(p_ids bigint[], p_stateless bigint[], p_advancing bigint[])
returns json language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  return (
    select json_agg(snapshot) from (
      select id::text, root_id::text as "rootId", kind, version, phase, paused, hold is not null as held, ending,
        step, missing, seq, needed, done, undoable, position, error, outline_id as "outlineId", hints, traceparent,
        case when (id in (select unnest(p_stateless))) is not true then state::text end as state,
        state_bytes as "stateBytes", transitions, for_each_items as "forEachItems", cost_units as "costUnits",
        started_workflows as "startedWorkflows", max_transitions as "maxTransitions",
        max_for_each_items as "maxForEachItems", max_state_bytes as "maxStateBytes", max_cost_units as "maxCostUnits",
        max_started_workflows as "maxStartedWorkflows", fails_over_budget as "failsOverBudget",
        created_at + (deadline_ms + stopped_ms) * interval '1 millisecond' <= now() as overdue,
        wake_at <= now() as due,
        needed = 0 and ending is null and not exists (select from weir.run_events where run_id = run.id offset 0)
          as "inboxEmpty",
        case when parent_id is not null and (id in (select unnest(p_stateless))) is not true
          then weir.room_above(parent_id) end as above,
        case when (id in (select unnest(p_advancing))) is true then weir.load_inbox(run) end as inbox
      from weir.runs run where id = any (p_ids)
    ) snapshot
  );
end $$;
