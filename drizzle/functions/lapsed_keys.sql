-- Keys that no longer stand in anyone's way. A job that is cancelled before it starts leaves its unique key behind:
-- removing that could make the cancel, and with it all admission, wait for someone's transaction.
create or replace view weir.lapsed_keys as
select hash, job_id from weir.job_keys taken
where not exists (select from weir.jobs where id = taken.job_id offset 0)
  or is_unique and exists (select from weir.finished where job_id = taken.job_id offset 0);
