-- Moves on the jobs whose attempts did not complete them: back into line, or to failed or cancelled. Needs the
-- admission lock. p_settlements is an array of `Settlement` (lib/workers/protocol.ts), all in the worker's lease.
create or replace function weir.settle_attempts(p_worker weir.workers, p_settlements json, p_at timestamptz)
returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  c_most_strikes constant integer := 3;
  v_worker text := p_worker.host || ':' || p_worker.pid;
  v_again bigint[];
  v_of_runs bigint[];
  v_retried bigint[];
  v_hooks json;
  v_hook_inputs json;
begin
  with settled as (
    select job.id, job.name, job.queue, job.group_name, job.priority, job.ready_at, job.run_id,
      job.traceparent, settled.outcome, settled.error,
      settled."delayMs" as delay_ms, settled.hints, settled.strike::integer as strike,
      now() - settled."startedAgoMs" * interval '1 millisecond' as started_at,
      now() - coalesce(settled."endedAgoMs", 0) * interval '1 millisecond' as finished_at,
      (settled.outcome in ('failed', 'timeout'))::integer as spends,
      case
        when settled.outcome = 'cancelled' or exists (select from weir.cancellations where job_id = job.id offset 0)
          then 'cancelled'
        when settled.outcome in ('failed', 'timeout')
            and (settled.permanent or job.spent_attempts + 1 >= job.max_attempts)
          or settled.strike and job.strikes + 1 >= c_most_strikes
          then 'failed'
      end as final_state,
      -- A hook takes the job's input, so it cannot run when that is what was wrong.
      job.name || ':failed' = any (p_worker.handlers) and settled."badInput" is not true as has_hook
    from json_to_recordset(p_settlements) as settled (
      id bigint, outcome text, "startedAgoMs" float8, "endedAgoMs" float8, error json, "delayMs" float8,
      permanent boolean, "badInput" boolean, strike boolean, hints jsonb
    ), lateral (select * from weir.jobs where id = settled.id offset 0) job
  ), updated as (
    update weir.jobs job set
      spent_attempts = spent_attempts + spends,
      strikes = strikes + coalesce(strike, 0),
      -- An attempt that came to its own end clears the job of suspicion.
      crashes = case outcome when 'crashed' then crashes + 1 when 'interrupted' then crashes else 0 end,
      -- Any delay, however short, goes through `delayed`, where the job gets a ticket at the back.
      ready_at = case
        when final_state is not null or outcome = 'prepared' then job.ready_at
        when delay_ms is null then p_at
        else p_at + greatest(delay_ms, 0.001) * interval '1 millisecond'
      end,
      -- A suspect needs a worker on its queue even to be prepared, so the guess at that is renewed.
      queue = coalesce(hints ->> 'queue', case when unprepared is not null then coalesce(
        unprepared ->> 'queue', (select settings -> 'handlers' from weir.releases where current) ->> job.name
      ) end, job.queue),
      group_name = coalesce(hints ->> 'group', job.group_name),
      priority = coalesce((hints ->> 'priority')::integer, job.priority),
      cost = coalesce((hints ->> 'cost')::integer, cost),
      max_attempts = coalesce((hints ->> 'maxAttempts')::integer, max_attempts),
      concurrency_limit = case when hints is null then concurrency_limit
        else (hints ->> 'concurrencyLimit')::integer end,
      tags = case when hints is null then tags when hints ->> 'tags' is not null
        then array(select jsonb_array_elements_text(hints -> 'tags')) end,
      unprepared = case when hints is null then unprepared end
    from settled where job.id = settled.id and outcome <> 'released'
  ), recorded as (
    insert into weir.attempts (job_id, ready_at, started_at, finished_at, outcome, worker, error)
    select id, least(ready_at, started_at), started_at, finished_at, outcome, v_worker, error
    from settled where started_at is not null
  ), ended as (
    insert into weir.finished (job_id, state, queue, name, group_name, worker, started_at, finished_at, error)
    select id, final_state, queue, name, group_name, v_worker, started_at, finished_at,
      case when final_state = 'failed' then left(error ->> 'message', 300) end
    from settled where final_state is not null
  )
  select array_agg(id) filter (where final_state is null),
    array_agg(id) filter (where final_state is null and run_id is not null),
    array_agg(id) filter (where final_state is null and run_id is not null and spends = 1),
    json_agg(json_build_object(
      'name', name || ':failed', 'queue', queue, 'priority', priority, 'cost', 0, 'maxAttempts', 3,
      'traceparent', traceparent
    )) filter (where final_state = 'failed' and has_hook),
    json_agg(json_build_object(
      'jobId', id::text, 'input', (select input from weir.jobs where jobs.id = settled.id), 'error', error
    )) filter (where final_state = 'failed' and has_hook)
  into v_again, v_of_runs, v_retried, v_hooks, v_hook_inputs
  from settled;

  if v_of_runs is not null then perform weir.wake_runs(weir.park_jobs(v_of_runs, v_retried)); end if;
  if v_again is not null then perform weir.place_jobs(v_again, p_at); end if;
  -- The `failed` hook is a job of its own, committed with the failure, so a crash cannot lose it.
  if v_hooks is not null then
    perform weir.insert_jobs(v_hooks, array(select generate_series(1, json_array_length(v_hooks))), v_hook_inputs);
  end if;
end $$;
