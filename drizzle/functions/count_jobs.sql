-- Keeps weir.counts true whatever adds or removes scheduled and finished jobs. Appending locks no shared row.
create or replace function weir.count_jobs() returns trigger language plpgsql as $$
declare
  v_sign integer := case when tg_op = 'INSERT' then 1 else -1 end;
  v_failed boolean;
begin
  if tg_table_name = 'delayed' then
    insert into weir.counts (state, queue, name, jobs)
    select 'scheduled', queue, name, v_sign * count(*) from changed group by queue, name;
  else
    with counted as (
      insert into weir.counts (state, queue, name, jobs)
      select state, queue, name, v_sign * count(*) from changed group by state, queue, name
      returning state
    )
    select bool_or(state = 'failed') into v_failed from counted;
    if v_failed then
      perform weir.note_failures(array(select job_id from changed where state = 'failed'), v_sign);
    end if;
  end if;
  return null;
end $$;

create or replace trigger count_added after insert on weir.delayed
referencing new table as changed for each statement execute function weir.count_jobs();
create or replace trigger count_removed after delete on weir.delayed
referencing old table as changed for each statement execute function weir.count_jobs();
create or replace trigger count_added after insert on weir.finished
referencing new table as changed for each statement execute function weir.count_jobs();
create or replace trigger count_removed after delete on weir.finished
referencing old table as changed for each statement execute function weir.count_jobs();
