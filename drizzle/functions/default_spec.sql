-- What a spec is taken to say where it is silent.
create or replace function weir.default_spec() returns weir.spec language sql immutable as $$
  select json_populate_record(null::weir.spec, '{"priority": 0, "group": "", "cost": 0, "maxAttempts": 1}')
$$;
