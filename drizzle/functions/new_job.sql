-- A new job's row, in the order of the table's columns. Postgres inlines this, so spreading it costs nothing.
create or replace function weir.new_job(p_id bigint, p_spec weir.spec, p_input json, p_at timestamptz)
returns weir.jobs language sql immutable as $$
  select row(
    p_id, p_id, p_at, greatest(p_at, p_spec."runAt"), p_spec."runId", -- id, ticket, created_at, ready_at, run_id
    p_spec.priority, p_spec.cost, p_spec."concurrencyLimit", p_spec."maxAttempts",
    0, 0, 0, p_spec."uniqueKey" is not null, -- spent_attempts, crashes, strikes, has_unique_key
    p_spec.name, p_spec.queue, p_spec."group", nullif(p_spec.tags, '{}'), p_spec.unprepared, p_spec.traceparent, p_input
  )::weir.jobs
$$;
