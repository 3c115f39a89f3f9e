-- Stores jobs that share one spec and are due, which is what most calls bring. It does what `weir.store_mixed` would,
-- in three quarters of the time, having nothing to look up or to add up.
create or replace function weir.store_alike(p_ids bigint[], p_spec weir.spec, p_lane uuid, p_inputs json, p_at timestamptz)
returns bigint[] language plpgsql set plan_cache_mode = force_generic_plan as $$
begin
  with stored as (
    -- Named one by one, the spec's fields are not dug out of it again for every row.
    insert into weir.jobs select (weir.new_job(id, row(
      p_spec.cost, p_spec.priority, p_spec."maxAttempts", p_spec.name, p_spec.queue, p_spec."group",
      p_spec."concurrencyLimit", p_spec.tags, p_spec."delayMs", p_spec."runAt", p_spec.unprepared, p_spec."runId",
      p_spec.traceparent, p_spec."uniqueKey"
    )::weir.spec, input, p_at)).*
    from (select unnest(p_ids) as id, json_array_elements(p_inputs) as input) given
    returning id, octet_length(input::text) as input_bytes
  )
  insert into weir.ready (lane_id, ticket, job_id, cost, input_bytes)
  select p_lane, id, id, p_spec.cost, input_bytes from stored;

  insert into weir.arrivals
    (lane_id, queue, name, group_name, priority, concurrency_limit, mode, waiting, head, min_cost, max_cost)
  values (p_lane, p_spec.queue, p_spec.name, p_spec."group", p_spec.priority, p_spec."concurrencyLimit",
    weir.job_mode(p_spec.unprepared, 0), cardinality(p_ids), p_ids[1], p_spec.cost, p_spec.cost);
  notify weir, 'work';
  return p_ids;
end $$;
