-- The buckets that count against a gate's rate limit at p_at.
create or replace function weir.rate_window(p_gate text, p_per interval, p_at timestamptz)
returns setof weir.rate_buckets language sql stable as $$
  select * from weir.rate_buckets
  where gate = p_gate collate "C" and ends_at > p_at - p_per and last_start_at > p_at - p_per
$$;
