-- Makes a batch with its first members and returns its id; if one with its key is there already, that id, negated.
create or replace function weir.store_batch(p_batch json, p_specs json, p_spec_numbers integer[], p_inputs json)
returns bigint language plpgsql as $$
declare
  v_key uuid := weir.key_hash(p_batch ->> 'jobName', p_batch ->> 'key');
  v_id bigint;
begin
  loop
    insert into weir.batches (created_at, name, job_name, key, completion_specs, context)
    values (clock_timestamp(), p_batch ->> 'name', p_batch ->> 'jobName', v_key, (p_batch -> 'completions')::jsonb,
      p_batch -> 'context')
    on conflict (key) do nothing returning id into v_id;
    exit when found;
    select max(id + 0) into v_id from weir.batches where key = v_key;
    if v_id is not null then return -v_id; end if;
  end loop;

  if p_spec_numbers = '{}' then perform weir.finish_batch(v_id);
  else perform weir.extend_batch(v_id, p_specs, p_spec_numbers, p_inputs);
  end if;
  return v_id;
end $$;
