-- The units that count against a gate's rate limit. p_starting is `weir.starting_units()`.
create or replace function weir.rate_in_use(p_gate text, p_per interval, p_starting jsonb, p_at timestamptz)
returns bigint language plpgsql stable strict as $$
begin
  return coalesce((p_starting -> p_gate)::bigint, 0)
    + (select coalesce(sum(units), 0) from weir.rate_window(p_gate, p_per, p_at));
end $$;
