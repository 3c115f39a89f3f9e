-- A run's own jobs cannot be retried behind its back: it must pay for them and hear how they end. Of p_ids, this
-- takes those jobs, asks for a retry of each run that one has stopped, and leaves the other jobs in `rest`.
create or replace function weir.retry_run_jobs(p_ids bigint[], out retried integer, out rest bigint[])
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_runs bigint[];
begin
  with job as materialized (
    select job.id, run.id as run_id, state is null and ready_at = weir.parked_until() as parked,
      state is not null and (branch.seq is not null or job.name = run.name || ':advance') as own,
      state <> 'completed' and (run.phase = 'failed' or run.finished_at is null and branch.seq = run.seq) as missed
    from weir.jobs job
    cross join lateral (select id, name, seq, phase, finished_at from weir.runs where id = job.run_id offset 0) run
    left join lateral (select state from weir.finished where job_id = job.id offset 0) ending on true
    left join lateral (select seq from weir.branches where job_id = job.id offset 0) branch on true
    where job.id = any (p_ids) and job.run_id is not null
  ), told as (
    insert into weir.run_events (run_id, kind) select distinct run_id, 'retry' from job where own and missed
    returning run_id
  )
  select (select count(*) from job where own and missed), array(select run_id from told),
    array(select unnest(p_ids) except select id from job where own or parked)
  into retried, v_runs, rest;
  if v_runs <> '{}' then perform weir.wake_runs(v_runs); end if;
end $$;
