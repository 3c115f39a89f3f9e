-- Stores jobs and returns their ids in order; where a job with the same key is there already, its id, negated.
-- Jobs mostly share their name and hints, so each distinct set is sent once: input i takes spec number
-- p_spec_numbers[i]. See `JobSpec` in lib/jobs/enqueue-encode.ts.
--
-- It has one statement and no join, because setting those up is most of what a single enqueue costs.
create or replace function weir.store_jobs(p_specs json, p_spec_numbers integer[], p_inputs json)
returns bigint[] language plpgsql set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_at timestamptz := clock_timestamp();
  v_specs weir.spec[] := array(select json_populate_recordset(weir.default_spec(), p_specs));
  v_spec weir.spec;
  v_lanes uuid[] := '{}'; -- by spec; null where its jobs are not due
  v_ids bigint[] := '{}';
  v_holders bigint[];
begin
  for place in 1 .. cardinality(p_spec_numbers) loop
    v_ids[place] := nextval('weir.numbers');
  end loop;
  if strpos(p_specs::text, 'Key"') > 0 then
    v_holders := weir.key_holders(v_ids, p_specs, p_spec_numbers, p_inputs);
  end if;

  for number in 1 .. cardinality(v_specs) loop
    v_spec := v_specs[number];
    -- Until a worker prepares it, a job is shown where its definition will most likely put it.
    if v_spec.queue is null then
      v_spec.queue := coalesce((select settings -> 'handlers' from weir.releases where current) ->> v_spec.name, 'default');
      v_specs[number] := v_spec;
    end if;
    if v_spec."delayMs" is not null then
      v_spec."runAt" := v_at + v_spec."delayMs" * interval '1 millisecond';
      v_specs[number] := v_spec;
    end if;
    v_lanes[number] := case when weir.is_due(v_spec."runAt", v_spec.unprepared, v_at) then weir.lane_id(
      v_spec.queue, v_spec.name, v_spec."group", v_spec.priority, v_spec."concurrencyLimit",
      weir.job_mode(v_spec.unprepared, 0)
    ) end;
  end loop;

  with job as materialized (
    select id, number, input, v_lanes[number] as lane_id, (v_specs[number]).cost
    from (
      select unnest(v_ids) as id, unnest(v_holders) as holder, unnest(p_spec_numbers) as number,
        json_array_elements(p_inputs) as input
    ) given
    where holder is null or holder = id
  ), stored as (
    insert into weir.jobs (id, ticket, created_at, ready_at, name, queue, group_name, priority, cost,
      concurrency_limit, max_attempts, tags, unprepared, run_id, traceparent, has_unique_key, input)
    select id, id, v_at, greatest(v_at, (spec)."runAt"), (spec).name, (spec).queue, (spec)."group", (spec).priority,
      cost, (spec)."concurrencyLimit", (spec)."maxAttempts", nullif((spec).tags, '{}'), (spec).unprepared,
      (spec)."runId", (spec).traceparent, (spec)."uniqueKey" is not null, input
    from (select id, cost, input, v_specs[number] as spec from job) job
  ), ticketed as (
    insert into weir.ready (lane_id, ticket, job_id, cost, input_bytes)
    select lane_id, id, id, cost, octet_length(input::text) from job where lane_id is not null
    -- A claim reads a lane's tickets together, so they are stored together.
    order by number
  )
  insert into weir.arrivals
    (lane_id, queue, name, group_name, priority, concurrency_limit, mode, waiting, head, min_cost, max_cost)
  select lane_id, (spec).queue, (spec).name, (spec)."group", (spec).priority, (spec)."concurrencyLimit",
    weir.job_mode((spec).unprepared, 0), waiting, head, min_cost, max_cost
  from (
    select lane_id, v_specs[min(number)] as spec, count(*) as waiting, min(id) as head, min(cost) as min_cost,
      max(cost) as max_cost
    from job where lane_id is not null group by lane_id
  ) lane;
  if found then perform pg_notify('weir', 'work'); end if;

  if array_position(v_lanes, null) is not null then
    perform weir.place_jobs(array(
      select id from unnest(v_ids, p_spec_numbers) given (id, number) where v_lanes[number] is null
    ), v_at);
  end if;
  if v_holders is null then return v_ids; end if;
  return array(select case when holder = id then id else -holder end from unnest(v_ids, v_holders) given (id, holder));
end $$;
