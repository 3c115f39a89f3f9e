-- Refuses an input that is too large, too deep, or holds a number that a handler would read as Infinity.
create or replace function weir.require_input(p_input jsonb)
returns void language plpgsql as $$
declare
  v_limit integer := coalesce((select (settings ->> 'maxInputBytes')::integer from weir.releases where current), 1048576);
  v_bytes integer := octet_length(p_input::text);
  v_structure text;
begin
  -- Postgres writes a space after each comma and colon, which the client's measure does not have.
  if v_bytes > v_limit and v_bytes <= 2 * v_limit then
    v_structure := regexp_replace(p_input::text, E'"(?:[^"\\\\]|\\\\.)*"', '', 'g');
    v_bytes := v_bytes - (length(v_structure) - length(replace(v_structure, ' ', '')));
  end if;
  if v_bytes > v_limit then
    raise invalid_parameter_value using message = format(
      'weir.enqueue: input is over the limit of %s bytes. Store the data elsewhere and pass a reference to it, or raise maxInputSize.',
      to_char(v_limit, 'FM9,999,999,990'));
  elsif p_input @? 'strict $.**{100} ? (@.type() == "object" || @.type() == "array")' then
    raise invalid_parameter_value using message = 'weir.enqueue: input is nested past the limit of 100 levels.';
  elsif p_input @? 'strict $.** ? (@.type() == "number" && @.abs() > 1.7976931348623157e308)' then
    raise invalid_parameter_value using message = 'weir.enqueue: input holds a number too large for JavaScript. Pass it as a string.';
  end if;
end $$;
