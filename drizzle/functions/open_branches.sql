-- Creates the branches, with their jobs, of the moves that the jobs p_movers made. A branch that exists already
-- is being retried, and its old job is gone.
create or replace function weir.open_branches(p_branches json, p_movers bigint[]) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  with given as materialized (
    select row_number() over ()::integer as number, *
    from json_to_recordset(p_branches) as branch (
      job bigint, run bigint, seq integer, item integer, label text, cost bigint, undoable boolean, value json, spec json
    )
    where (job in (select unnest(p_movers))) is true
  ), enqueued as materialized (
    select weir.insert_jobs(
      json_agg(spec), array_agg(number),
      json_agg(json_build_object('run', run::text, 'seq', seq, 'item', item, 'value', value))
    ) as ids
    from given having count(*) > 0
  )
  insert into weir.branches as branch (run_id, seq, item, label, cost, undoable, value, job_id)
  select run, seq, item, label, cost, undoable, value, ids[number] from enqueued, given
  on conflict (run_id, seq, item) do update
  set job_id = excluded.job_id, outcome = null, error = null, started_at = null, finished_at = null;
end $$;
