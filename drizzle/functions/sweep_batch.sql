-- Takes a batch's sweep one step on, and returns whether there is more to do. `cancel` cancels the pending members,
-- `retry` retries the failed ones, and `resume` the cancelled ones too. It goes through them once, in order, so one
-- that fails again is not retried again, and anyone can finish a sweep whose caller has gone.
create or replace function weir.sweep_batch(p_id bigint) returns boolean language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  c_step constant integer := 1000;
  v_batch weir.batches;
  v_ids bigint[];
begin
  perform weir.lock_admission();
  select * into v_batch from weir.batches where id = p_id and sweep is not null;
  if not found then return false; end if;

  v_ids := array(
    select job_id
    from unnest(case v_batch.sweep when 'cancel' then '{pending}' when 'retry' then '{failed}' else '{failed,cancelled}'::text[] end) wanted,
      lateral (
        select job_id from weir.batch_members
        where (batch_id, state, job_id) > (p_id, wanted, v_batch.swept_to) and batch_id = p_id and state <= wanted
        order by batch_id, state, job_id limit c_step
      ) member
    order by job_id limit c_step
  );
  if v_ids = '{}' then
    update weir.batches set sweep = null where id = p_id;
    perform weir.finish_batch(p_id);
    return false;
  end if;

  if v_batch.sweep = 'cancel' then perform weir.cancel_jobs(v_ids); else perform weir.retry_jobs(v_ids); end if;
  update weir.batches set swept_to = v_ids[cardinality(v_ids)] where id = p_id;
  return true;
end $$;
