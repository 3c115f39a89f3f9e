-- Among a run and its ancestors, the cost limit and the limit on started workflows that have least left, each a
-- `Room` (lib/runs/budget.ts), whether any of them is cancelled, and whether the run itself is paused.
create or replace function weir.room_above(p_id bigint) returns json language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  return (
    with line as materialized (
      select id, max_cost_units, cost_units, max_started_workflows, started_workflows, fails_over_budget, paused,
        coalesce(ending, phase) = 'cancelled' as cancelled
      from weir.lineage(p_id)
    )
    select json_build_object(
      'costUnits', (
        select json_build_object(
          'ownerId', id::text, 'max', max_cost_units, 'used', cost_units, 'failsOverBudget', fails_over_budget)
        from line where max_cost_units is not null order by max_cost_units - cost_units, id limit 1
      ),
      'startedWorkflows', (
        select json_build_object(
          'ownerId', id::text, 'max', max_started_workflows, 'used', started_workflows,
          'failsOverBudget', fails_over_budget)
        from line order by max_started_workflows - started_workflows, id limit 1
      ),
      'cancelled', exists (select from line where cancelled),
      'paused', exists (select from line where id = p_id and paused)
    )
  );
end $$;
