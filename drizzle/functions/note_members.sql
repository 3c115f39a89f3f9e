-- Has those of these jobs that are in a batch counted again when the transaction commits.
create or replace function weir.note_members(p_ids bigint[]) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  insert into weir.batch_changes (job_ids)
  select array_agg(job_id) from weir.batch_members where job_id = any (p_ids) having count(*) > 0;
end $$;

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
