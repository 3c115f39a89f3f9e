-- What has happened to a run that it has yet to act on: an `Inbox` (lib/runs/snapshot.ts). A transition's
-- branches are read only when they may decide something, which keeps a fan-out linear.
create or replace function weir.load_inbox(p_run weir.runs) returns json language plpgsql stable as $$
declare
  c_most_events constant integer := 5000;
  c_most_messages constant integer := 100;
  c_most_bytes constant integer := 16 * 1024 * 1024;
  v_events json;
  v_recount boolean;
  v_retry boolean;
  v_messages json;
  v_tally json;
  v_missed json;
  v_stopping json;
  v_results json;
  v_result_bytes bigint;
  v_undo json;
begin
  if p_run.paused or p_run.hold is not null then return '{}'; end if;

  select json_agg(json_build_object(
      'id', id::text, 'kind', kind, 'jobId', job_id::text, 'error', payload, 'seq', seq, 'item', item,
      'cost', case when exists (select from weir.finished where job_id = event.job_id)
        or not exists (select from weir.jobs where id = event.job_id) then 0 else cost end
    )), bool_or(kind = 'lost'), bool_or(kind = 'retry')
  into v_events, v_recount, v_retry
  from (
    select * from weir.run_events where run_id = p_run.id and kind = any ('{lost,parked,retry}')
    order by kind = 'parked', id limit c_most_events
  ) event
  left join lateral (select seq, item from weir.branches where job_id = event.job_id limit 1) branch on true;

  if p_run.needed = 0 and (p_run.kind = 'machine' or p_run.position ->> 'listening' = 'true') then
    select json_agg(json_build_object(
      'id', id::text, 'name', name, 'payload', payload, 'late', created_at > p_run.wake_at
    ) order by id) into v_messages
    from (
      select *, sum(octet_length(payload::text)) over (order by id rows between unbounded preceding and 1 preceding) as before
      from weir.run_events where (run_id, kind) = (p_run.id, 'message') and (p_run.kind = 'machine' or name = p_run.step)
      order by id limit c_most_messages
    ) message
    where coalesce(before, 0) < c_most_bytes;
  end if;

  if v_recount or v_retry or p_run.ending is not null then
    select json_build_object(
      'open', count(*) filter (where outcome is null), 'completed', count(*) filter (where outcome = 'completed'),
      'firstLost', (
        select json_build_object('item', item, 'label', label, 'outcome', outcome, 'error', error,
          'jobId', job_id::text, 'childId', child_id::text)
        from weir.branches where (run_id, seq) = (p_run.id, p_run.seq) and outcome <> 'completed'
        order by outcome <> 'failed', finished_at limit 1
      )
    ) into v_tally from weir.branches where (run_id, seq) = (p_run.id, p_run.seq);
  end if;

  if v_retry then
    select json_agg(item) into v_stopping from weir.branches branch
    where (run_id, seq) = (p_run.id, p_run.seq) and outcome is null and (
      exists (select from weir.cancellations where job_id = branch.job_id)
      or exists (select from weir.runs where id = child_id and ending is not null)
    );
  end if;

  if v_retry or v_recount and p_run.position ->> 'stopping' is not null then
    select json_agg(json_build_object('item', item, 'label', label, 'value', value, 'childId', child_id::text,
      'jobId', job.id::text, 'cost', job.cost))
    into v_missed
    from weir.branches branch left join lateral (select id, cost from weir.jobs where id = branch.job_id offset 0) job on true
    where (branch.run_id, seq) = (p_run.id, p_run.seq) and outcome <> 'completed';
  end if;

  if p_run.ending is not null then
    select json_agg(json_build_object('seq', seq, 'item', item, 'label', label, 'value', value, 'result', result,
      'step', step, 'merged', merged))
    into v_undo
    from weir.branches branch, lateral (
      select step, outcome = 'completed' as merged from weir.transitions where (run_id, seq) = (p_run.id, branch.seq)
    ) transition
    where run_id = p_run.id and undoable and outcome = 'completed' and seq = (
      select seq from weir.branches
      where run_id = p_run.id and undoable and outcome = 'completed'
        and seq < coalesce((p_run.position #>> '{unwinding,before}')::integer, p_run.seq + 1)
      order by seq desc limit 1
    );
  elsif p_run.needed > 0 and p_run.done >= p_run.needed and p_run.position ->> 'collects' = 'true' then
    with first as materialized (
      select item, label, coalesce(result, (select state from weir.runs where id = child_id)) as result
      from weir.branches where (run_id, seq) = (p_run.id, p_run.seq) and outcome = 'completed'
      order by finished_at, item limit p_run.needed
    ), weighed as (select sum(octet_length(coalesce(result::text, 'null'))) as bytes from first)
    select bytes, case when bytes <= greatest(p_run.max_state_bytes, c_most_bytes) then (
      select json_agg(json_build_object('label', label, 'value', result) order by item) from first
    ) end
    into v_result_bytes, v_results from weighed;
  end if;

  return json_build_object('events', v_events, 'messages', v_messages, 'tally', v_tally, 'missed', v_missed,
    'stopping', v_stopping, 'undo', v_undo, 'results', v_results, 'resultBytes', v_result_bytes);
end $$;
