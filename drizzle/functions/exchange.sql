-- A worker's one round trip: settles what has finished and claims what fits. The request and the reply are
-- described in lib/workers/protocol.ts.
--
-- The request names the lease version that the worker last saw. If the lease has moved on, a reply was lost:
-- nothing is changed, and the worker is told what it holds.
create or replace function weir.exchange(
  p_worker_id bigint, p_channel integer, p_version bigint,
  p_completed bigint[], p_started_ago integer[], p_ended_ago integer[], p_results json, p_runs json,
  p_draining boolean, p_appetite json, p_moves json, p_transitions json, p_branches json
) returns json language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_appetite weir.appetite := json_populate_record(null::weir.appetite, p_appetite);
  v_lease weir.leases;
  v_worker weir.workers;
  v_queued_at timestamptz;
  v_at timestamptz;
  v_completed integer := 0;
  v_settled bigint[] := p_completed;
  v_freed text[] := '{}';
  v_full text[] := '{}';
  v_metered bigint[];
  v_claimed weir.chain[] := '{}';
  v_may_claim boolean;
  v_lone weir.chain;
  v_kept integer;
  v_promised integer := 0;
  v_promised_by_others integer := 0;
  v_unsynced boolean;
  v_more boolean := false;
begin
  select * into v_lease from weir.leases where (worker_id, channel) = (p_worker_id, p_channel) for update;
  if not found then return '{"status": "lost"}'; end if;

  if v_lease.version <> p_version then
    v_kept := cardinality(v_lease.chains) - v_lease.last_claimed;
    return json_build_object(
      'status', 'replayed', 'version', v_lease.version,
      'kept', array(select unnest(job_ids) from unnest(v_lease.chains[:v_kept])),
      'jobs', weir.describe_chains(v_lease.chains[v_kept + 1:], now())
    );
  end if;

  select * into v_worker from weir.workers where id = p_worker_id;
  if p_completed <> '{}' then
    v_completed := weir.complete_jobs(
      v_lease, v_worker.host || ':' || v_worker.pid, p_completed, p_started_ago, p_ended_ago, p_results
    );
  end if;
  if p_moves is not null then perform weir.apply_moves(p_moves, p_transitions, p_branches); end if;

  v_queued_at := clock_timestamp();
  v_at := weir.lock_admission();
  if v_lease.starting is not null then
    perform weir.count_starts(v_lease, coalesce(v_appetite.unstarted, '{}') || array(
      select (run ->> 'id')::bigint from json_array_elements(p_runs) run where run ->> 'outcome' = 'released'
    ), now());
  end if;
  if p_runs is not null then
    perform weir.settle_attempts(v_worker, p_runs, v_at);
    v_settled := v_settled || array(select (run ->> 'id')::bigint from json_array_elements(p_runs) run);
  end if;
  if v_settled <> '{}' then v_freed := weir.release_jobs(v_lease, v_settled, v_completed, v_at); end if;
  if p_draining and not v_lease.draining then
    update weir.leases set draining = true where (worker_id, channel) = (p_worker_id, p_channel);
  end if;

  -- Memory that the host shows as free may be about to be taken by jobs that other workers have just claimed.
  if v_appetite.host_room is not null then
    select coalesce(sum(promised), 0) into v_promised_by_others
    from weir.workers other, lateral (select promised from weir.leases where worker_id = other.id offset 0) lease
    where other.host = v_worker.host and other.id <> p_worker_id;
    v_appetite.process_room := greatest(0, least(v_appetite.process_room, v_appetite.host_room - v_promised_by_others));
  end if;

  v_unsynced := weir.bring_due(v_at);
  v_may_claim := v_appetite.capacity > 0 and not (p_draining or v_lease.draining) and v_worker.expires_at > v_at;
  if v_may_claim and not v_unsynced then v_lone := weir.take_lone_job(v_worker, v_appetite, v_at); end if;
  if v_lone.job_ids is not null then
    v_claimed := array[v_lone];
  else
    v_unsynced := weir.fold_arrivals(v_at) or v_unsynced;
    if v_may_claim and exists (select from weir.lanes where not parked) then
      select * into v_claimed, v_promised, v_more, v_full, v_metered
      from weir.claim(v_worker, v_appetite, clock_timestamp());
    end if;
  end if;
  if v_claimed <> '{}' then
    update weir.leases
    set chains = chains || v_claimed, last_claimed = cardinality(v_claimed), version = p_version + 1,
      starting = starting || v_metered
    where (worker_id, channel) = (p_worker_id, p_channel);
  end if;

  if v_appetite.promised + v_promised <> v_lease.promised then
    update weir.leases set promised = v_appetite.promised + v_promised
    where (worker_id, channel) = (p_worker_id, p_channel);
  end if;

  -- Room that this worker freed and did not use again is worth another worker's while.
  if not v_freed <@ v_full then notify weir, 'work'; end if;

  return json_build_object(
    'status', 'applied', 'version', p_version + (v_settled <> '{}' or v_claimed <> '{}')::integer,
    'jobs', weir.describe_chains(v_claimed, v_at), 'more', v_more, 'unsynced', v_unsynced,
    'starting', v_metered is not null or coalesce(v_lease.starting && v_appetite.unstarted, false),
    'promisedByOthers', v_promised_by_others, 'cancelled', weir.cancelled_jobs(p_worker_id),
    'lockWaitMs', date_part('epoch', v_at - v_queued_at) * 1000,
    'nextDueMs', date_part('epoch', least(
      -- In a plan made while its table was empty, `min` may read every row.
      (select ready_at from weir.delayed order by 1 limit 1), (select due_at from weir.wakeups order by 1 limit 1)
    ) - clock_timestamp()) * 1000
  );
end $$;
