-- Charges a run, all or nothing, for what its job p_job_id is about to enqueue or start. A key is charged once.
-- Returns the transition that pays and, if a limit is in the way, what was needed and the room that there is.
-- If a key that Weir made up stands for something cancelled, it returns the places of all such charges instead.
create or replace function weir.charge_run(p_id bigint, p_job_id bigint, p_charges json) returns json language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_run weir.runs := weir.lock_run(p_id);
  v_seq integer := coalesce((select seq from weir.branches where job_id = p_job_id), v_run.seq);
  v_room json := weir.room_above(p_id);
  v_keys uuid[];
  v_cost bigint;
  v_started integer;
  v_void bigint[];
begin
  if v_run.id is null then return '{"status": "gone"}'; end if;
  if (v_room ->> 'cancelled')::boolean then return '{"status": "cancelled"}'; end if;

  select array_agg(ordinality - 1) into v_void
  from rows from (json_to_recordset(p_charges) as (name text, "madeKey" text, started integer)) with ordinality charge
  where "madeKey" is not null and 'cancelled' = case
    when started > 0 then (select coalesce(ending, phase) from weir.runs where key_hash = weir.key_hash(charge.name, "madeKey"))
    else (select state from weir.finished where job_id = (
      select job_id from weir.job_keys where hash = weir.key_hash('idempotency:' || charge.name, "madeKey")
    ))
  end;
  if v_void is not null then return json_build_object('status', 'void', 'places', v_void); end if;

  select array_agg(key), coalesce(sum(cost), 0), coalesce(sum(started), 0) into v_keys, v_cost, v_started
  from (select distinct on (key) * from json_to_recordset(p_charges) as charge (key uuid, cost bigint, started integer)) charge
  where not exists (select from weir.charges where (run_id, key) = (p_id, charge.key));

  if v_cost > (v_room #>> '{costUnits,max}')::bigint - (v_room #>> '{costUnits,used}')::bigint
    or v_started > (v_room #>> '{startedWorkflows,max}')::bigint - (v_room #>> '{startedWorkflows,used}')::bigint then
    return json_build_object(
      'status', 'refused', 'step', v_run.step, 'items', cardinality(v_keys), 'costUnits', v_cost,
      'startedWorkflows', v_started, 'room', v_room, 'failsOverBudget', v_run.fails_over_budget
    );
  end if;

  insert into weir.charges (run_id, key) select p_id, unnest(v_keys);
  perform weir.spend(array[p_id], array[v_cost], array[v_started]);
  update weir.transitions set cost = cost + v_cost where (run_id, seq) = (p_id, v_seq);
  return json_build_object('status', 'charged', 'seq', v_seq);
end $$;
