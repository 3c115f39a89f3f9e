-- For jobs that are about to be stored under p_ids, the job that stands for each: itself, or one that has its key.
create or replace function weir.key_holders(p_ids bigint[], p_specs json, p_spec_numbers integer[], p_inputs json)
returns bigint[] language plpgsql
set enable_nestloop = off set enable_mergejoin = off set enable_hashjoin = on
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_idempotency_keys uuid[];
  v_unique_keys uuid[];
  v_firsts bigint[];
  v_holders bigint[];
begin
  select array_agg(idempotency_key order by place), array_agg(unique_key order by place)
  into v_idempotency_keys, v_unique_keys
  from unnest(p_spec_numbers) with ordinality given (number, place) join weir.key_hashes(p_specs) using (number);

  v_firsts := weir.take_keys(v_idempotency_keys, p_ids, false);
  v_unique_keys := array(select case when first = id then hash end from unnest(v_unique_keys, v_firsts, p_ids) given (hash, first, id));
  v_holders := weir.take_keys(v_unique_keys, p_ids, true);
  if v_holders = p_ids then return v_firsts; end if;

  insert into weir.duplicates (job_id, spec, input)
  select distinct on (holder) holder, spec, input
  from rows from (unnest(v_holders), unnest(p_spec_numbers), json_array_elements(p_inputs))
    with ordinality given (holder, number, input, place)
  join json_array_elements(p_specs) with ordinality specs (spec, number) using (number)
  where not exists (select from unnest(p_ids) id where id = holder)
  order by holder, place;
  if array_remove(v_idempotency_keys, null) = '{}' then return v_holders; end if;

  -- A job with both keys that is not made leaves its idempotency key to the job that stands for it.
  perform weir.hand_over_keys(p_ids, v_holders);
  return array(
    select coalesce(holder, first) from unnest(v_firsts) with ordinality given (first, place)
    left join unnest(p_ids, v_holders) stand_in (id, holder) on id = first
    order by place
  );
end $$;
