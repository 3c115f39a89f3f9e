-- Stores jobs and returns their ids in order; where a job with the same key is there already, its id, negated.
-- Jobs mostly share their name and hints, so each distinct set is sent once: input i takes spec number
-- p_spec_numbers[i]. See `JobSpec` in lib/jobs/enqueue-encode.ts.
create or replace function weir.store_jobs(p_specs json, p_spec_numbers integer[], p_inputs json)
returns bigint[] language plpgsql as $$
declare
  v_at timestamptz := clock_timestamp();
  v_specs weir.spec[] := array(select json_populate_recordset(weir.default_spec(), p_specs));
  v_spec weir.spec;
  v_lanes uuid[] := '{}';
  v_ids bigint[] := '{}';
  v_holders bigint[];
begin
  for place in 1 .. cardinality(p_spec_numbers) loop
    v_ids[place] := nextval('weir.numbers');
  end loop;
  if strpos(p_specs::text, 'Key"') > 0 then
    v_holders := weir.key_holders(v_ids, p_specs, p_spec_numbers, p_inputs);
  end if;

  for number in 1 .. cardinality(v_specs) loop
    v_spec := v_specs[number];
    -- Until a worker prepares it, a job is shown where its definition will most likely put it.
    if v_spec.queue is null then
      v_spec.queue := coalesce((select settings -> 'handlers' from weir.releases where current) ->> v_spec.name, 'default');
      v_specs[number] := v_spec;
    end if;
    if v_spec."delayMs" is not null then
      v_spec."runAt" := v_at + v_spec."delayMs" * interval '1 millisecond';
      v_specs[number] := v_spec;
    end if;
    v_lanes[number] := case when weir.is_due(v_spec."runAt", v_spec.unprepared, v_at) then weir.lane_id(
      v_spec.queue, v_spec.name, v_spec."group", v_spec.priority, v_spec."concurrencyLimit",
      weir.job_mode(v_spec.unprepared, 0)
    ) end;
  end loop;

  if v_holders is not null or cardinality(v_specs) <> 1 or v_lanes[1] is null then
    return weir.store_mixed(v_ids, v_holders, v_specs, v_lanes, p_spec_numbers, p_inputs, v_at);
  end if;
  return weir.store_alike(v_ids, v_spec, v_lanes[1], p_inputs, v_at);
end $$;
