-- Passes on to their runs the jobs that have just failed or been cancelled.
create or replace function weir.lose_finished_jobs() returns trigger language plpgsql as $$
declare
  v_ids bigint[] := array(select job_id from changed where state <> 'completed');
begin
  if v_ids <> '{}' then perform weir.lose_jobs(v_ids); end if;
  return null;
end $$;

create or replace trigger tell_runs after insert on weir.finished
referencing new table as changed for each statement execute function weir.lose_finished_jobs();
