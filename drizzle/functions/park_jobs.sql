-- Of jobs that are about to be placed, makes those wait for their run that may not go on without it: a retry
-- among p_retried, which has yet to be charged, and any job of a run that is paused. Returns those runs.
create or replace function weir.park_jobs(p_ids bigint[], p_retried bigint[]) returns bigint[] language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_runs bigint[];
begin
  with waiting as materialized (
    select job.id, run_id, ready_at, owed
    from weir.jobs job,
      lateral (select name, paused, hold from weir.runs where id = job.run_id offset 0) run,
      lateral (select case when job.id in (select unnest(p_retried)) then cost else 0 end as owed) retry
    where job.id = any (p_ids) and run_id is not null and ready_at < weir.parked_until()
      and not weir.is_free_job(job.name, run.name)
      and (owed > 0 or paused or hold is not null and ready_at > now())
  ), parked as (
    update weir.jobs set ready_at = weir.parked_until() from waiting where jobs.id = waiting.id
  ), told as (
    insert into weir.run_events (run_id, kind, job_id, due_at, cost)
    select run_id, 'parked', id, ready_at, owed from waiting
  )
  select array(select distinct run_id from waiting) into v_runs;
  return v_runs;
end $$;
