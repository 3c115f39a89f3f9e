-- Starts runs, each with the job that begins it, and returns their ids in order, negated where the key was taken.
-- p_runs is an array of `StartRow` (lib/runs/start.ts). It locks no other run: whoever starts a child has charged for it.
create or replace function weir.start_runs(p_runs json) returns bigint[] language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_at timestamptz := clock_timestamp();
  v_ids bigint[];
  v_keys uuid[];
  v_created bigint[];
begin
  with given as materialized (
    select nextval('weir.run_numbers') as id, run.*, case when key is not null then weir.key_hash(name, key) end as key_hash
    from rows from (json_to_recordset(p_runs) as (
      kind text, name text, key text, state json, queue text, hints json, traceparent text,
      "parentId" bigint, "parentSeq" integer, "parentItem" integer, "deadlineMs" float8, "failsOverBudget" boolean,
      "maxTransitions" integer, "maxForEachItems" integer, "maxStateBytes" integer, "maxCostUnits" bigint,
      "maxStartedWorkflows" integer
    )) with ordinality as run
  ), created as (
    insert into weir.runs (id, root_id, parent_id, parent_seq, parent_item, created_at, updated_at, kind, name,
      key_hash, state, state_bytes, queue, hints, traceparent, deadline_ms, fails_over_budget, max_transitions,
      max_for_each_items, max_state_bytes, max_cost_units, max_started_workflows)
    select id, coalesce((select root_id from weir.runs where id = "parentId"), id), "parentId", "parentSeq",
      "parentItem", v_at, v_at, kind, name, key_hash, state, 0, queue, hints, traceparent, "deadlineMs",
      "failsOverBudget", "maxTransitions", "maxForEachItems", "maxStateBytes", "maxCostUnits", "maxStartedWorkflows"
    from given
    on conflict (key_hash) where key_hash is not null do nothing
    returning id, parent_id, parent_seq, parent_item
  ), awaited as (
    insert into weir.branches (run_id, seq, item, child_id, cost, undoable)
    select parent_id, parent_seq, parent_item, id, 0, false from created where parent_item is not null
    on conflict (run_id, seq, item) do update set child_id = excluded.child_id, outcome = null, finished_at = null
  )
  select array_agg(id order by ordinality), array_agg(key_hash order by ordinality), array(select id from created)
  into v_ids, v_keys, v_created from given;

  perform weir.wake_runs(v_created);
  return array(
    select case when key is null or id in (select unnest(v_created)) then id
      else -(select id from weir.runs where key_hash = given.key) end
    from unnest(v_ids, v_keys) with ordinality given (id, key) order by ordinality
  );
end $$;
