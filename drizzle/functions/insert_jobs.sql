-- Stores jobs and returns their ids in order. Jobs mostly share their name and hints, so each distinct set
-- is sent once: input i takes spec number p_spec_numbers[i].
create or replace function weir.insert_jobs(p_specs json, p_spec_numbers integer[], p_inputs json)
returns bigint[] language plpgsql
set enable_nestloop = off set enable_mergejoin = off set enable_hashjoin = on
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_at timestamptz := clock_timestamp();
  v_ids bigint[] := array(select nextval('weir.numbers') from generate_series(1, cardinality(p_spec_numbers)));
begin
  insert into weir.jobs (id, ticket, created_at, ready_at, name, queue, group_name, priority, cost,
    concurrency_limit, max_attempts, tags, unprepared, run_id, traceparent, input)
  select given.id, given.id, v_at,
    greatest(v_at, coalesce(spec."runAt", v_at + spec."delayMs" * interval '1 millisecond')), spec.name,
    -- Until a worker prepares it, a job is shown where its definition will most likely put it.
    coalesce(spec.queue, (select settings -> 'handlers' from weir.releases where current) ->> spec.name, 'default'),
    coalesce(spec."group", ''), coalesce(spec.priority, 0), coalesce(spec.cost, 0), spec."concurrencyLimit",
    coalesce(spec."maxAttempts", 1), nullif(spec.tags, '{}'), spec.unprepared, spec."runId", spec.traceparent,
    given.input
  from rows from (unnest(v_ids), unnest(p_spec_numbers), json_array_elements(p_inputs)) as given (id, number, input)
  left join rows from (json_to_recordset(p_specs) as (
    name text, queue text, priority integer, "group" text, cost integer, "concurrencyLimit" integer,
    "maxAttempts" integer, tags text[], "delayMs" float8, "runAt" timestamptz, unprepared jsonb, "runId" bigint,
    traceparent text
  )) with ordinality as spec on spec.ordinality = given.number;

  perform weir.place_jobs(v_ids, v_at);
  return v_ids;
end $$;
