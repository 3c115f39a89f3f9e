-- Jobs that finish together mostly have ids close together, so one probe shows that none of them is in a batch.
create or replace function weir.note_finished_members() returns trigger language plpgsql
set enable_seqscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  if (
    select (select min(job_id) from weir.batch_members where job_id >= first) <= last
    from (select min(job_id), max(job_id) from changed) span (first, last)
  ) then
    perform weir.note_members(array(select job_id from changed));
  end if;
  return null;
end $$;

create or replace trigger note_members_added after insert on weir.finished
referencing new table as changed for each statement execute function weir.note_finished_members();
create or replace trigger note_members_removed after delete on weir.finished
referencing old table as changed for each statement execute function weir.note_finished_members();
