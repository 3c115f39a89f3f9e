-- Records how a call of ctx.once ended, unless its key has passed to another; see `Ending` in lib/once/statements.ts.
create or replace function weir.end_once(p_call json) returns text language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_hash uuid := weir.key_hash(p_call ->> 'name', p_call ->> 'key');
  v_token uuid := p_call ->> 'token';
begin
  case p_call ->> 'outcome'
    when 'done' then
      update weir.once_keys set state = 'done', changed_at = clock_timestamp(), result = (p_call ->> 'result')::json,
        name = null, key = null, stopped_job_ids = null
      where (hash, token) = (v_hash, v_token);
    when 'unknown' then
      update weir.once_keys set state = 'unknown' where (hash, token, state) = (v_hash, v_token, 'running');
    when 'undone' then
      delete from weir.once_keys where (hash, token) = (v_hash, v_token) and state <> 'done';
  end case;
  return '';
end $$;
