-- Returns a duration as whole milliseconds, or refuses it. It reads the same text as the client does.
create or replace function weir.require_duration(p_what text, p_value jsonb)
returns jsonb language plpgsql as $$
declare
  v_parts text[] := regexp_match(lower(p_value #>> '{}'), E'^\\s*(-?[0-9]*\\.?[0-9]+) *([a-z]+)\\s*$');
  v_ms numeric := case jsonb_typeof(p_value) when 'number' then p_value::numeric else v_parts[1]::numeric * case
    when v_parts[2] ~ '^(milliseconds?|msecs?|ms)$' then 1
    when v_parts[2] ~ '^(seconds?|secs?|s)$' then 1000
    when v_parts[2] ~ '^(minutes?|mins?|m)$' then 60000
    when v_parts[2] ~ '^(hours?|hrs?|h)$' then 3600000
    when v_parts[2] ~ '^(days?|d)$' then 86400000
    when v_parts[2] ~ '^(weeks?|w)$' then 604800000
    when v_parts[2] ~ '^(years?|yrs?|y)$' then 31557600000
  end end;
begin
  if v_ms is null or p_value #>> '{}' ~ E'[0-9 ]M\\s*$' then
    perform weir.refuse(p_what,
      'must be milliseconds or a duration with a unit, such as ''30s'', ''5m'' or ''7d''', p_value);
  elsif jsonb_typeof(p_value) = 'number' and v_ms >= 1e12 then
    perform weir.refuse(p_what, 'must be a length of time, not a timestamp', p_value);
  elsif v_ms < 0 then
    perform weir.refuse(p_what, 'must not be negative', p_value);
  elsif v_ms > 100 * 31557600000 then
    perform weir.refuse(p_what, 'must be at most 100 years', p_value);
  end if;
  return to_jsonb(ceil(v_ms));
end $$;
