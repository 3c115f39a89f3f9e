-- Whether a gate that turned a free slot away at p_refused_at is taken to have someone waiting at it still. Idle
-- workers ask once a second, so this spans two of their tries.
create or replace function weir.crowds(p_refused_at timestamptz, p_at timestamptz) returns boolean
language sql stable as $$
  select p_refused_at > p_at - interval '2 seconds'
$$;
