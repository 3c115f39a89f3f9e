-- Keeps weir.counts true whatever adds or removes scheduled jobs. Appending locks no shared row.
create or replace function weir.count_scheduled() returns trigger language plpgsql as $$
begin
  insert into weir.counts (state, queue, name, jobs)
  select 'scheduled', queue, name, case tg_op when 'INSERT' then count(*) else -count(*) end from changed group by queue, name;
  return null;
end $$;

create or replace trigger count_added after insert on weir.delayed
referencing new table as changed for each statement execute function weir.count_scheduled();
create or replace trigger count_removed after delete on weir.delayed
referencing old table as changed for each statement execute function weir.count_scheduled();
