-- An enqueue that found its unique key taken counts on that job to see what its transaction wrote. So, as the
-- transaction commits, this holds the job's start back for that instant; and if the job has started already, or
-- will never start, it makes the job that the enqueue asked for after all. An open transaction holds nothing.
create or replace function weir.keep_duplicates() returns trigger language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_served bigint[];
  v_specs json;
  v_inputs json;
begin
  -- The first call sees to all of the transaction's rows, so that their keys are locked in order.
  if not exists (select from weir.duplicates where id = new.id) then return null; end if;
  begin
    v_served := array(
      select job_id from weir.job_keys
      where is_unique and job_id = any (array(select job_id from weir.duplicates where id >= new.id))
      order by uuid_send(hash) for no key update
    );
  exception when serialization_failure or deadlock_detected then
    -- Storing them again sorts out which keys are still held.
    v_served := '{}';
  end;

  with taken as (delete from weir.duplicates where id >= new.id returning *)
  select json_agg(spec::jsonb - 'idempotencyKey' order by id), json_agg(input order by id) into v_specs, v_inputs
  from (select distinct on (job_id) * from taken order by job_id, id) taken
  where job_id not in (select unnest(v_served))
    or exists (select from weir.lapsed_keys where job_id = taken.job_id offset 0);
  if v_specs is not null then perform weir.store_duplicates(v_specs, v_inputs); end if;
  return null;
end $$;

do $$ begin
  create constraint trigger keep after insert on weir.duplicates
  initially deferred for each row execute function weir.keep_duplicates();
exception when duplicate_object then null;
end $$;
