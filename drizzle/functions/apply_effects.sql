-- The rarer parts of a move: `Effects` in lib/runs/move.ts. Needs the root's lock.
create or replace function weir.apply_effects(p_run bigint, p_effects json) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v record;
  v_ids bigint[];
begin
  select * into v from json_to_record(p_effects) as effects (
    children json, charges json, unpark bigint[], cancel bigint[], reopen bigint[], revive bigint[], stop json,
    undone json, hold json, pause boolean
  );
  if v.children is not null then perform weir.start_runs(v.children); end if;

  if v.charges is not null then
    -- Whoever cancels a job holds this lock and then writes to the job's branch.
    perform weir.lock_admission();
    with charge as (
      select * from json_to_recordset(v.charges) as charge (seq integer, item integer, cost bigint)
    ), of_branches as (
      update weir.branches branch set cost = branch.cost + charge.cost
      from charge where (run_id, branch.seq, branch.item) = (p_run, charge.seq, charge.item)
    )
    update weir.transitions transition set cost = transition.cost + total.cost
    from (select seq, sum(cost) as cost from charge group by seq) total
    where (run_id, transition.seq) = (p_run, total.seq);
  end if;
  if v.cancel is not null then perform weir.cancel_jobs(v.cancel); end if;
  if v.unpark is not null then perform weir.unpark_jobs(p_run, v.unpark); end if;

  if v.reopen is not null then
    perform weir.lock_admission();
    v_ids := array(select job_id from weir.finished where job_id = any (v.reopen) for update);
    update weir.branches set outcome = null, error = null, started_at = null, finished_at = null
    where job_id = any (v_ids);
    perform weir.reopen_jobs(v_ids);
    -- One that was deleted meanwhile stays lost.
    if cardinality(v_ids) < cardinality(v.reopen) then
      insert into weir.run_events (run_id, kind) values (p_run, 'lost');
    end if;
  end if;
  if v.revive is not null then perform weir.revive_runs(v.revive); end if;

  if v.stop is not null then perform weir.stop_branches(p_run, v.stop); end if;
  if v.undone is not null then
    update weir.branches branch set undoable = false
    from json_to_recordset(v.undone) as undone (seq integer, "bySeq" integer), weir.branches compensation
    where (compensation.run_id, compensation.seq) = (p_run, "bySeq") and compensation.outcome = 'completed'
      and (branch.run_id, branch.seq, branch.item) = (p_run, undone.seq, compensation.item);
  end if;
  if v.hold is not null then perform weir.hold_run(v.hold); end if;
  if v.pause then
    perform weir.pause_run(p_run) from weir.runs
    where id = (select parent_id from weir.runs where id = p_run) and paused;
  end if;
end $$;
