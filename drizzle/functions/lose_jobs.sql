-- Tells runs that jobs of theirs have ended without completing. This happens under the admission lock, so it may
-- not lock a run: it leaves an event and a job to act on it. Only a job's one ending ever writes to its branch.
create or replace function weir.lose_jobs(p_ids bigint[]) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_runs bigint[];
begin
  with job as materialized (
    select id, run_id, name, coalesce(state, 'cancelled') as state, started_at, finished_at,
      case when state is null then 'The job was deleted.' else error end as error
    from (select id, run_id, name from weir.jobs where id = any (p_ids) offset 0) jobs left join lateral (
      select state, started_at, finished_at, error from weir.finished where job_id = id offset 0
    ) ending on true
    where run_id is not null
  ), settled as (
    update weir.branches branch set outcome = state, error = job.error, started_at = job.started_at,
      finished_at = coalesce(job.finished_at, clock_timestamp())
    from job where job_id = job.id and outcome is null
    returning branch.run_id
  ), told as (
    insert into weir.run_events (run_id, kind, job_id, payload)
    select distinct run_id, 'lost', null::bigint, null::jsonb from settled
    union all
    select run_id, 'lost', job.id, case when state = 'failed' then to_jsonb(error) end
    from job where job.name = (
      -- A finished run may have parked jobs to see to, but it cannot be failed, so a failure would repeat for ever.
      select name || ':advance' from weir.runs where id = run_id and (runs.finished_at is null or job.state <> 'failed')
    )
    returning run_id
  )
  select array_agg(distinct run_id) into v_runs from told;
  if v_runs is not null then perform weir.wake_runs(v_runs); end if;
end $$;
