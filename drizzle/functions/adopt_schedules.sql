-- Makes the schedules of the release that has just become current the ones in force. A new or changed cron owes
-- nothing from before now, but a tick that was already due under the old one is still run.
create or replace function weir.adopt_schedules() returns trigger language plpgsql as $$
declare
  v_configured jsonb := coalesce(new.settings -> 'schedules', '{}');
begin
  with removed as (
    update weir.schedules set removed_at = now(), next_at = null
    where removed_at is null and not v_configured ? name
    returning name
  )
  delete from weir.schedule_ticks where outcome = 'requested' and schedule in (select name from removed);

  insert into weir.schedules as stored (name, cron, timezone, kind, target, overlap, since)
  select key, value ->> 'cron', value ->> 'timezone', value ->> 'kind', value ->> 'target', value ->> 'overlap', now()
  from jsonb_each(v_configured)
  on conflict (name) do update set
    cron = excluded.cron, timezone = excluded.timezone, kind = excluded.kind, target = excluded.target,
    overlap = excluded.overlap, removed_at = null,
    (since, next_at) = (
      select case when unchanged then stored.since else now() end,
        case when unchanged or stored.next_at <= now() then stored.next_at end
      from (
        select stored.removed_at is null and (stored.cron, stored.timezone) = (excluded.cron, excluded.timezone) as unchanged
      ) compared
    );
  if found then notify weir, 'schedules'; end if;
  return null;
end $$;

create or replace trigger adopt_schedules after update of current on weir.releases
for each row when (new.current and not old.current) execute function weir.adopt_schedules();
