-- Decides whether a call of ctx.once may run; see `Taking` in lib/once/statements.ts. A key is held through its row
-- and its holder's lease, so it needs no session, and a dead holder's is free as soon as its job is.
create or replace function weir.take_once(p_call json) returns text language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_hash uuid := weir.key_hash(p_call ->> 'name', p_call ->> 'key');
  v_job_id bigint := p_call ->> 'jobId';
  v_mine weir.once_keys;
  v_theirs weir.once_keys;
begin
  v_mine.hash := v_hash;
  v_mine.token := p_call ->> 'token';
  v_mine.worker_id := p_call ->> 'workerId';
  v_mine.job_id := v_job_id;
  v_mine.changed_at := clock_timestamp();
  v_mine.state := 'running';
  if (p_call ->> 'atMostOnce')::boolean then
    v_mine.name := p_call ->> 'name';
    v_mine.key := p_call ->> 'key';
    v_mine.stopped_job_ids := array[v_job_id];
  end if;
  if not weir.holds(v_mine.worker_id, v_job_id) then return 'lost'; end if;

  loop
    insert into weir.once_keys select v_mine.* on conflict do nothing;
    if found then return 'run'; end if;
    -- Not locked: in a caller's transaction, that would keep the holder from recording its outcome.
    select * into v_theirs from (select * from weir.once_keys where hash = v_hash offset 0) kept
    order by changed_at desc limit 1;
    continue when not found;

    -- The reply to an earlier try was lost.
    if v_theirs.token = v_mine.token then return 'run'; end if;
    if v_theirs.state = 'running' and v_theirs.job_id <> v_job_id and weir.holds(v_theirs.worker_id, v_theirs.job_id) then
      if current_setting('transaction_isolation') = 'read committed' then return 'busy'; end if;
      raise serialization_failure using message = 'Another job is running this ctx.once key, and this transaction could not see its outcome.';
    end if;

    if v_theirs.changed_at < now() - weir.once_kept() or (v_theirs.state = 'running' and v_theirs.name is null) then
      delete from weir.once_keys where (hash, token, state) = (v_hash, v_theirs.token, v_theirs.state);
    elsif v_theirs.state = 'done' then
      return 'done:' || coalesce(encode(convert_to(v_theirs.result::text, 'UTF8'), 'base64'), '');
    else
      update weir.once_keys set state = 'unknown', stopped_job_ids = (array_remove(stopped_job_ids, v_job_id))[:999] || v_job_id
      where (hash, token, state) = (v_hash, v_theirs.token, v_theirs.state);
      if found then return 'unknown:' || v_theirs.job_id; end if;
    end if;
  end loop;
end $$;
