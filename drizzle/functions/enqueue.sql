-- Enqueues a job from any language, in the caller's transaction, and returns its id, or that of the job
-- that has its key. It has the client's limits.
-- A worker that knows the job checks the input against its schema and fills in the other hints.
create or replace function weir.enqueue(name text, input jsonb, options jsonb default '{}')
returns bigint language plpgsql as $$
declare
  c_hints constant text[] := '{queue,priority,concurrencyGroup,concurrencyLimit,costUnits,maxAttempts,tags}';
  c_others constant text[] := '{delay,runAt,idempotencyKey,uniqueKey,traceparent}';
  v_hints jsonb := coalesce(nullif(options, 'null'), '{}');
  v_spec jsonb := jsonb_build_object('name', name);
  v_key text;
  v_value jsonb;
  v_long_numbers constant jsonpath := 'strict $.** ? (@.type() == "number" && @.abs() > 9007199254740991)';
  v_number numeric;
begin
  perform weir.require_name('the name', to_jsonb(name));
  if name like '%:failed' then
    perform weir.refuse('the name', 'must not end in '':failed'', which is kept for failed hooks', to_jsonb(name));
  end if;
  if jsonb_typeof(v_hints) <> 'object' then
    perform weir.refuse('options', 'must be an object', v_hints);
  end if;

  for v_key, v_value in select * from jsonb_each(v_hints) loop
    if v_key <> all (c_hints || c_others) then
      perform weir.refuse('an option', 'must be one of ' || array_to_string(c_hints || c_others, ', '), to_jsonb(v_key));
    end if;
    continue when v_value = 'null';
    v_value := case v_key
      when 'queue' then weir.require_name(v_key, v_value)
      when 'concurrencyGroup' then weir.require_name(v_key, v_value)
      when 'priority' then weir.require_whole_number(v_key, v_value, -1000000000, 1000000000)
      when 'concurrencyLimit' then weir.require_whole_number(v_key, v_value, 1, 1000000)
      when 'costUnits' then weir.require_whole_number(v_key, v_value, 0, 1000000)
      when 'maxAttempts' then weir.require_whole_number(v_key, v_value, 1, 1000000)
      when 'tags' then weir.require_tags(v_value)
      when 'delay' then weir.require_duration(v_key, v_value)
      when 'runAt' then weir.require_instant(v_key, v_value)
      when 'idempotencyKey' then weir.require_key(v_key, v_value)
      when 'uniqueKey' then weir.require_key(v_key, v_value)
      -- A later version of the format may be longer; it begins the same.
      when 'traceparent' then to_jsonb(left(v_value #>> '{}', 55))
    end;
    v_spec := v_spec || jsonb_build_object(
      case v_key when 'concurrencyGroup' then 'group' when 'costUnits' then 'cost' when 'delay' then 'delayMs' else v_key end,
      v_value);
  end loop;
  if v_spec ?& '{delayMs,runAt}' then
    perform weir.refuse('delay', 'cannot be combined with runAt', v_hints -> 'delay');
  end if;

  input := coalesce(input, 'null');
  perform weir.require_input(input);
  -- A handler would be given a different id from the bigint that was passed.
  if input @? v_long_numbers then
    for v_number in select jsonb_path_query(input, v_long_numbers)::numeric loop
      if v_number = trunc(v_number) and v_number <> v_number::float8::text::numeric then
        raise invalid_parameter_value using message = format(
          'weir.enqueue: JavaScript would read the number %s as %s. Pass it as a string.',
          v_number, v_number::float8::text::numeric);
      end if;
    end loop;
  end if;
  v_spec := v_spec || jsonb_build_object('unprepared', jsonb_strip_nulls(v_hints) - c_others);
  return (weir.insert_jobs(json_build_array(v_spec), '{1}', json_build_array(input)))[1];
end $$;
