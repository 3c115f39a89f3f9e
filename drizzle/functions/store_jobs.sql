-- Stores jobs and returns their ids in order; where a job with the same key is there already, its id, negated.
-- Jobs mostly share their name and hints, so each distinct set is sent once: input i takes spec number
-- p_spec_numbers[i]. See `JobSpec` in lib/jobs/enqueue-encode.ts.
create or replace function weir.store_jobs(p_specs json, p_spec_numbers integer[], p_inputs json)
returns bigint[] language plpgsql
set enable_nestloop = off set enable_mergejoin = off set enable_hashjoin = on
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_at timestamptz := clock_timestamp();
  v_ids bigint[] := array(select nextval('weir.numbers') from generate_series(1, cardinality(p_spec_numbers)));
  v_holders bigint[];
begin
  if strpos(p_specs::text, 'Key"') > 0 then
    v_holders := weir.key_holders(v_ids, p_specs, p_spec_numbers, p_inputs);
  end if;

  insert into weir.jobs (id, ticket, created_at, ready_at, name, queue, group_name, priority, cost,
    concurrency_limit, max_attempts, tags, unprepared, run_id, traceparent, has_unique_key, input)
  select given.id, given.id, v_at,
    greatest(v_at, coalesce(spec."runAt", v_at + spec."delayMs" * interval '1 millisecond')), spec.name,
    -- Until a worker prepares it, a job is shown where its definition will most likely put it.
    coalesce(spec.queue, (select settings -> 'handlers' from weir.releases where current) ->> spec.name, 'default'),
    coalesce(spec."group", ''), coalesce(spec.priority, 0), coalesce(spec.cost, 0), spec."concurrencyLimit",
    coalesce(spec."maxAttempts", 1), nullif(spec.tags, '{}'), spec.unprepared, spec."runId", spec.traceparent,
    spec."uniqueKey" is not null, given.input
  from rows from (unnest(v_ids), unnest(v_holders), unnest(p_spec_numbers), json_array_elements(p_inputs))
    as given (id, holder, number, input)
  left join rows from (json_to_recordset(p_specs) as (
    name text, queue text, priority integer, "group" text, cost integer, "concurrencyLimit" integer,
    "maxAttempts" integer, tags text[], "delayMs" float8, "runAt" timestamptz, unprepared jsonb, "runId" bigint,
    traceparent text, "uniqueKey" text
  )) with ordinality as spec on spec.ordinality = given.number
  where holder is null or holder = given.id;

  if found then perform weir.place_jobs(v_ids, v_at); end if;
  if v_holders is null then return v_ids; end if;
  return array(select case when holder = id then id else -holder end from unnest(v_ids, v_holders) given (id, holder));
end $$;
