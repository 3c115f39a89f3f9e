-- When no more than p_most units will count against a gate's rate limit, if nothing else starts meanwhile.
create or replace function weir.rate_room_at(
  p_gate text, p_per interval, p_most bigint, p_starting jsonb, p_at timestamptz
) returns timestamptz language sql stable strict as $$
  select coalesce(max(at) + p_per, p_at) from (
    select at, sum(units) over (order by at desc) as units from (
      select last_start_at as at, units from weir.rate_window(p_gate, p_per, p_at)
      union all
      select p_at, coalesce((p_starting -> p_gate)::bigint, 0)
    ) counted
  ) since
  where units > p_most
$$;
