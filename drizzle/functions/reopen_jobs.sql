-- Gives finished jobs a fresh set of attempts, keeping their ids and history, and makes scheduled jobs due now.
-- Returns how many jobs that makes.
create or replace function weir.reopen_jobs(p_ids bigint[]) returns integer language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_at timestamptz := weir.lock_admission();
  v_ids bigint[];
  v_unprepared integer;
begin
  -- A delayed job that no worker has prepared yet is already in a lane.
  update weir.jobs set ready_at = v_at
  where id = any (p_ids) and unprepared is not null and ready_at > v_at
    and not exists (select from weir.finished where job_id = id);
  get diagnostics v_unprepared = row_count;

  with reopened as (
    delete from weir.finished where job_id = any (p_ids) returning *
  ), remembered as (
    insert into weir.attempts (job_id, ready_at, started_at, finished_at, outcome, worker)
    select job_id, (select least(ready_at, started_at) from weir.jobs where id = job_id), started_at, finished_at,
      'completed', worker
    from reopened where state = 'completed'
  ), hurried as (
    delete from weir.delayed where job_id = any (p_ids) returning job_id
  ), due as materialized (
    select job_id, afresh, completed, nextval('weir.numbers') as ticket
    from (
      select job_id, true as afresh, state = 'completed' as completed from reopened
      union all select job_id, false, false from hurried order by 1
    ) chosen
  ), updated as (
    update weir.jobs set
      ticket = due.ticket, ready_at = v_at,
      spent_attempts = case when afresh then 0 else spent_attempts end,
      crashes = case when completed then 0 else crashes end,
      strikes = case when afresh then 0 else strikes end
    from due where id = due.job_id
    returning id
  )
  select array(select id from updated) into v_ids;

  perform weir.place_jobs(v_ids, v_at);
  return cardinality(v_ids) + v_unprepared;
end $$;
