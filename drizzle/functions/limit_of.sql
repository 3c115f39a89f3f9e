-- One of a run's limits, by its name.
create or replace function weir.limit_of(p_run weir.runs, p_limit text) returns bigint language sql immutable as $$
  select case p_limit
    when 'maxTransitions' then p_run.max_transitions
    when 'maxForEachItems' then p_run.max_for_each_items
    when 'maxStateBytes' then p_run.max_state_bytes
    when 'maxCostUnits' then p_run.max_cost_units
    when 'maxStartedWorkflows' then p_run.max_started_workflows
  end
$$;
