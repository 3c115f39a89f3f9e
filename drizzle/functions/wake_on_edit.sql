-- However a setting is changed, the lanes it covers are looked at again, now and when it expires.
create or replace function weir.wake_on_edit() returns trigger language plpgsql as $$
declare
  v_setting weir.settings := case when tg_op = 'DELETE' then old else new end;
begin
  insert into weir.wakeups (due_at, scope, name, pattern)
  select due_at, v_setting.scope, v_setting.name, v_setting.pattern
  from unnest(array[now(), v_setting.paused_until, v_setting.override_until]) due_at
  where due_at >= now();
  notify weir, 'work';
  return null;
end $$;

create or replace trigger wake_on_edit after insert or update or delete on weir.settings
for each row execute function weir.wake_on_edit();
