-- Settles the branches that wait for these runs, which have just finished. Needs their roots' locks.
create or replace function weir.report_to_parents(p_ids bigint[]) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_parents bigint[];
begin
  with settled as (
    update weir.branches branch set outcome = child.phase, started_at = child.created_at,
      finished_at = child.finished_at, error = left(child.error ->> 'message', 300)
    from weir.runs child
    where child.id = any (p_ids) and (run_id, branch.seq, item) = (parent_id, parent_seq, parent_item)
      and child_id = child.id and outcome is null
    returning run_id, branch.seq, outcome
  ), tallied as (
    select run_id, seq, count(*) filter (where outcome = 'completed') as completed,
      bool_or(outcome <> 'completed') as lost
    from settled group by run_id, seq
  ), counted as (
    update weir.runs set done = done + completed from tallied where id = run_id and runs.seq = tallied.seq
    returning id, lost and finished_at is null as lost
  ), told as (
    insert into weir.run_events (run_id, kind) select id, 'lost' from counted where lost
  )
  select array_agg(id) into v_parents from counted;
  if v_parents is not null then perform weir.rouse_runs(v_parents); end if;
end $$;
