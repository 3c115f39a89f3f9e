-- Copies the results of jobs that have just completed to their branches, and counts them towards their runs' joins.
-- Needs the roots' locks.
create or replace function weir.complete_branches(p_job_ids bigint[]) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  with completed as (
    update weir.branches branch
    set outcome = 'completed', result = job.result, started_at = job.started_at, finished_at = job.finished_at
    from weir.finished job
    where job.job_id = any (p_job_ids) and branch.job_id = job.job_id and job.state = 'completed' and outcome is null
    returning run_id, seq
  )
  update weir.runs set done = done + counted.branches
  from (select run_id, seq, count(*) as branches from completed group by run_id, seq) counted
  where id = counted.run_id and runs.seq = counted.seq and phase <> 'completed';
end $$;
