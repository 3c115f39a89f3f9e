-- Whether a job belongs in a lane yet. Preparing does not wait for the delay, so that bad input fails at once.
create or replace function weir.is_due(p_ready_at timestamptz, p_unprepared jsonb, p_at timestamptz)
returns boolean language sql immutable as $$
  select p_ready_at is null or p_ready_at <= p_at or p_unprepared is not null
$$;
