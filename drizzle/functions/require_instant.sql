-- Returns a time, or refuses it. Without an offset it would depend on the session's time zone.
create or replace function weir.require_instant(p_what text, p_value jsonb)
returns jsonb language plpgsql as $$
begin
  if p_value #>> '{}' !~ E'^\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?(Z|[+-]\\d\\d(:?\\d\\d)?)$' then
    perform weir.refuse(p_what, 'must be a time with an offset, such as ''2030-01-31T09:00:00Z''', p_value);
  end if;
  return to_jsonb((p_value #>> '{}')::timestamptz);
end $$;
