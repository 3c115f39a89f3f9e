-- Brings a batch's status in line with its counts, and enqueues the completion jobs that are due and have never
-- been. They arrive by name, so a worker that knows them applies their schema and hints to the summary.
create or replace function weir.finish_batch(p_id bigint) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_batch weir.batches;
  v_event text;
begin
  select * into v_batch from weir.batches where id = p_id for no key update;
  if v_batch.completed + v_batch.failed + v_batch.cancelled < v_batch.total then
    update weir.batches set status = 'running', finished_at = null, cancelled_at = null
    where id = p_id and status <> 'running';
    return;
  end if;
  -- A retry that is still going through the members is about to reopen more of them.
  if not found or v_batch.sweep <> 'cancel' then return; end if;

  v_batch.status := case
    when v_batch.completed = v_batch.total then 'completed'
    when v_batch.failed > 0 and v_batch.cancelled_at is null then 'failed'
    else 'cancelled'
  end;
  foreach v_event in array array[
    case when v_batch.status = 'completed' then 'onSuccess' when v_batch.failed > 0 then 'onFailure' end, 'onFinish'
  ] loop
    continue when (v_batch.completion_specs ? v_event and not v_batch.completion_ids ? v_event) is not true;
    v_batch.completion_ids := v_batch.completion_ids || jsonb_build_object(v_event, (weir.insert_jobs(
      json_build_array(v_batch.completion_specs -> v_event), '{1}', json_build_array(json_build_object(
        'batchId', p_id::text, 'name', v_batch.name, 'status', v_batch.status, 'total', v_batch.total,
        'completed', v_batch.completed, 'failed', v_batch.failed, 'cancelled', v_batch.cancelled,
        'context', v_batch.context
      ))
    ))[1]::text);
  end loop;
  update weir.batches
  set status = v_batch.status, finished_at = coalesce(finished_at, clock_timestamp()), completion_ids = v_batch.completion_ids
  where id = p_id;
end $$;
