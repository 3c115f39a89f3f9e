-- `weir.take_once` for calls that share a statement, none of which may keep the others waiting.
create or replace function weir.try_once(p_call json) returns text language plpgsql set lock_timeout = '2ms' as $$
begin
  return weir.take_once(p_call);
exception when lock_not_available or serialization_failure then
  return 'busy';
end $$;
