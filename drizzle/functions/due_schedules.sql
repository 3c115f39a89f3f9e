-- The schedules that a worker has something to do for: a tick, a run that was asked for, or a cursor to work out.
create or replace view weir.due_schedules as
select name from weir.schedules where removed_at is null and coalesce(next_at <= now(), true)
union
select schedule from weir.schedule_ticks where outcome = 'requested';
