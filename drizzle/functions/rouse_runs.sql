-- Whatever changes a run ends with this, under its root's lock: a run that has something to act on gets a job to
-- do so, and each one's timer is set to when it next will. So nothing else need remember to wake a run.
create or replace function weir.rouse_runs(p_ids bigint[]) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_due bigint[];
  v_retimed bigint[];
  v_times timestamptz[];
  v_old_timers bigint[];
begin
  select array_agg(id) filter (where due), array_agg(id) filter (where retimed),
    array_agg(next_at) filter (where retimed), array_agg(timer_job_id) filter (where retimed and set_at is not null)
  into v_due, v_retimed, v_times, v_old_timers
  from (
    select id, timer_job_id, next_at, set_at, next_at is distinct from set_at as retimed,
      active and case when needed > 0 then done >= needed else phase = 'running' end
      or (active or finished_at is not null and hold is null) and exists (
        select from weir.run_events event where run_id = run.id and (
          event.kind <> 'message' or case
            when active then needed = 0 and missing is null
              and (run.kind = 'machine' or event.name = run.step and position ->> 'listening' = 'true')
            else run.kind = 'machine' and (phase <> 'failed' or position ->> 'final' is not null)
          end
        ) offset 0
      ) as due
    from weir.runs run,
      lateral (select status in ('running', 'waiting') as active) activity,
      lateral (
        select case when active and ending is null then least(
          created_at + (deadline_ms + stopped_ms) * interval '1 millisecond', case when needed = 0 then wake_at end
        ) end as next_at,
        case when timer_job_id is not null then (select ready_at from weir.delayed where job_id = timer_job_id) end
          as set_at
        offset 0
      ) timer
    where id = any (p_ids) offset 0
  ) roused;

  if v_due is not null then perform weir.wake_runs(v_due); end if;
  if v_old_timers is not null then
    perform weir.lock_admission();
    perform weir.erase_jobs(weir.withdraw_jobs(v_old_timers));
  end if;
  select array_agg(id), array_agg(next_at) into v_retimed, v_times
  from unnest(v_retimed, v_times) timer (id, next_at) where next_at is not null;
  if v_retimed is not null then
    v_due := weir.wake_runs(v_retimed, v_times);
    update weir.runs set timer_job_id = timer.job_id
    from unnest(v_retimed, v_due) timer (run_id, job_id) where id = timer.run_id;
  end if;
end $$;
