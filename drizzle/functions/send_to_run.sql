-- Leaves a signal or an event for a run, and a job to act on it. It locks nothing, so it can be part of any
-- transaction. Returns 'sent', or why not: 'missing', the status it has ended in, or the signals that it knows.
create or replace function weir.send_to_run(p_kind text, p_id bigint, p_name text, p_payload json)
returns text language plpgsql as $$
declare
  v_run record;
  v_signals jsonb;
begin
  select phase, outline_id, position into v_run from weir.runs where id = p_id and kind = p_kind;
  if not found then return 'missing'; end if;
  -- A failed run may yet be retried, and keeps what it is sent.
  if v_run.phase in ('completed', 'cancelled') or v_run.position ->> 'final' is not null then return v_run.phase; end if;
  if p_kind = 'workflow' then
    select jsonb_path_query_array(outline::jsonb, '$.steps[*] ? (@.kind == "waitForSignal").name') into v_signals
    from weir.outlines where id = v_run.outline_id;
    if not v_signals ? p_name then return v_signals::text; end if;
  end if;

  insert into weir.run_events (run_id, kind, name, payload) values (p_id, 'message', p_name, p_payload);
  perform weir.wake_runs(array[p_id]);
  return 'sent';
end $$;
