-- Ends a worker whose process is dead, and puts its jobs back. p_timed_out has a `Settlement` for each job known
-- to have run out of time. The rest are `interrupted` when the cause is known, and otherwise `crashed` with
-- p_crash as their error. Returns how many jobs it held; doing it again changes nothing and returns null.
--
-- A worker can hold thousands of instant jobs, and suspects rerun one at a time. So a job's first crash in such a
-- crowd only interrupts it. A culprit causes a second, which makes suspects of the jobs that were in both.
create or replace function weir.retire_worker(p_worker_id bigint, p_timed_out json, p_crash json)
returns integer language plpgsql set enable_seqscan = off set jit = off as $$
declare
  v_lease weir.leases;
  v_worker weir.workers;
  v_leases weir.leases[];
  v_at timestamptz;
  v_settlements json;
  v_crowded boolean;
begin
  delete from weir.workers where id = p_worker_id returning * into v_worker;
  if not found then return null; end if;
  with ended as (delete from weir.leases where worker_id = p_worker_id returning leases)
  select array_agg(leases) into v_leases from ended where (leases).chains <> '{}';
  if v_leases is null then return 0; end if;

  select sum(cardinality(chain.job_ids)) > greatest(100, 2 * v_worker.concurrency) into v_crowded
  from unnest(v_leases) lease, unnest(lease.chains) chain;
  v_at := weir.lock_admission();
  select json_agg(settlement) into v_settlements from (
    select coalesce(
      (select verdict from json_array_elements(p_timed_out) verdict where (verdict ->> 'id')::bigint = job.id),
      json_build_object(
        'id', job.id, 'startedAgoMs', date_part('epoch', now() - chain.claimed_at) * 1000, 'error', p_crash,
        'outcome', case
          when p_crash is null then 'interrupted'
          when v_crowded and job.crashes = 0 and not exists (
            select from weir.attempts where job_id = job.id and outcome = 'interrupted' and error is not null offset 0
          ) then 'interrupted'
          else 'crashed'
        end,
        -- A crash counts against the only job in the process, or the only suspect.
        'strike', p_crash is not null and (
          count(*) over () = 1 or (job.crashes > 0 and count(*) filter (where job.crashes > 0) over () = 1)
        )
      )
    ) as settlement
    from unnest(v_leases) lease, unnest(lease.chains) chain, unnest(chain.job_ids) job_id,
      lateral (select id, crashes from weir.jobs where id = job_id offset 0) job
  ) settlements;
  perform weir.settle_attempts(v_worker, v_settlements, v_at);
  foreach v_lease in array v_leases loop
    if v_lease.starting is not null then perform weir.count_starts(v_lease, '{}', v_at); end if;
    perform weir.release_jobs(v_lease, array(select unnest(job_ids) from unnest(v_lease.chains)), 0, v_at);
  end loop;
  notify weir, 'work';
  return json_array_length(v_settlements);
end $$;
