-- Returns a key as text, or refuses it. The number 7 and the text '7' are the same key.
create or replace function weir.require_key(p_what text, p_value jsonb)
returns jsonb language plpgsql as $$
begin
  if jsonb_typeof(p_value) = 'number' and p_value::numeric = trunc(p_value::numeric) then
    p_value := to_jsonb(trunc(p_value::numeric)::text);
  end if;
  if jsonb_typeof(p_value) <> 'string' then
    perform weir.refuse(p_what, 'must be a string or a whole number', p_value);
  elsif p_value = '""' then
    perform weir.refuse(p_what, 'must not be empty', p_value);
  elsif length(p_value #>> '{}') > 1000 then
    perform weir.refuse(p_what, 'must be at most 1,000 characters', p_value);
  end if;
  return p_value;
end $$;
