-- The `ready_at` of a job that waits for its workflow run rather than for a time.
create or replace function weir.parked_until() returns timestamptz language sql immutable as $$
  select timestamptz '9999-12-31 00:00:00+00'
$$;
