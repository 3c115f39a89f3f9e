-- Records what the completed jobs of runs have done, and makes the moves that their workers decided on: see
-- lib/runs/move.ts. It is part of the exchange that completes those jobs, so a transition commits once, together
-- with the job before it and the jobs after it. It comes before the admission lock.
create or replace function weir.apply_moves(p_moves json, p_transitions json, p_branches json)
returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_reports weir.move[] := array(select move from json_populate_recordset(null::weir.move, p_moves) move);
  v_moves weir.move[];
  v_movers bigint[];
  v_at timestamptz;
  v_parents bigint[];
  v_costs bigint[];
  v_started integer[];
  v_ended bigint[];
  v_move record;
begin
  perform from weir.runs where id = any (array(select root from unnest(v_reports))) order by id for no key update;
  v_at := clock_timestamp();
  v_moves := weir.accepted_moves(v_reports);
  v_movers := array(select job from unnest(v_moves));

  with left_behind as (
    update weir.transitions set outcome = nullif(left_as, 'open'), left_at = case when left_as <> 'open' then v_at end,
      change = coalesce(left_change, change), error = left_error
    from unnest(v_moves) move where left_as is not null and (run_id, transitions.seq) = (move.run, left_seq)
  ), consumed as (
    delete from weir.run_events using (select run, unnest(consumed) as id from unnest(v_moves)) event
    where run_id = event.run and kind = any ('{message,lost,retry}') and run_events.id = event.id
  ), moved as (
    update weir.runs run set
      version = run.version + 1, updated_at = v_at, phase = move.phase, step = move.step, seq = move.seq,
      needed = move.needed, done = case when move.seq = run.seq then done else 0 end, position = move.position,
      state = coalesce(move.state, run.state), state_bytes = move.state_bytes, transitions = move.transitions,
      for_each_items = move.items, cost_units = cost_units + move.cost,
      started_workflows = started_workflows + move.started, ending = move.ending, error = move.error,
      missing = move.missing, undoable = move.undoable,
      wake_at = case when rewakes then v_at + wake_in_ms * interval '1 millisecond' else wake_at end,
      finished_at = case when move.phase not in ('running', 'waiting') then coalesce(finished_at, v_at) end,
      -- What its start did not say, its definition does.
      outline_id = coalesce(terms ->> 'outlineId', outline_id), queue = coalesce(queue, terms ->> 'queue'),
      deadline_ms = coalesce(deadline_ms, (terms -> 'deadlineMs')::float8),
      fails_over_budget = coalesce(fails_over_budget, (terms -> 'failsOverBudget')::boolean),
      max_transitions = coalesce(max_transitions, (terms -> 'maxTransitions')::integer),
      max_for_each_items = coalesce(max_for_each_items, (terms -> 'maxForEachItems')::integer),
      max_state_bytes = coalesce(max_state_bytes, (terms -> 'maxStateBytes')::integer),
      max_cost_units = coalesce(max_cost_units, (terms -> 'maxCostUnits')::bigint),
      max_started_workflows = coalesce(max_started_workflows, (terms -> 'maxStartedWorkflows')::integer)
    from unnest(v_moves) move where run.id = move.run
    returning id, parent_id, parent_item, finished_at, move.cost, move.started
  )
  select array_agg(parent_id) filter (where spends), array_agg(cost) filter (where spends),
    array_agg(started) filter (where spends), array_agg(id) filter (where parent_item is not null and finished_at = v_at)
  into v_parents, v_costs, v_started, v_ended
  from (select *, cost > 0 or started > 0 as spends from moved where parent_id is not null) child;
  if v_parents is not null then perform weir.spend(v_parents, v_costs, v_started); end if;

  insert into weir.transitions (run_id, seq, kind, step, items, cost, entered_at, left_at, outcome, detail, error, change)
  select run, seq, kind, step, items, cost, v_at, case when outcome is not null then v_at end, outcome, detail, error, change
  from json_to_recordset(p_transitions) as entered (
    job bigint, run bigint, seq integer, kind text, step text, items integer, cost bigint, outcome text, detail json,
    error json, change json
  )
  where (job in (select unnest(v_movers))) is true;

  perform weir.complete_branches(array(select job from unnest(v_reports)));
  perform weir.open_branches(p_branches, v_movers);
  for v_move in select run, effects from unnest(v_moves) where effects is not null loop
    perform weir.apply_effects(v_move.run, v_move.effects);
  end loop;
  if v_ended is not null then perform weir.report_to_parents(v_ended); end if;
  perform weir.rouse_runs(array(select distinct run from unnest(v_reports)));
end $$;
