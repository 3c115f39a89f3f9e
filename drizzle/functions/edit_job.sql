-- Replaces the input of a finished or scheduled job and puts it back in line, to be prepared again. Says whether
-- it was in such a state. The hints it has travel along as `before`; see lib/jobs/edited-hints.ts.
create or replace function weir.edit_job(p_id bigint, p_input json) returns boolean language plpgsql as $$
begin
  perform weir.lock_admission();
  -- The lock on the row keeps pruning from taking the job meanwhile.
  perform from weir.finished where job_id = p_id for update;
  if not found and not exists (select from weir.delayed where job_id = p_id) then return false; end if;

  update weir.jobs set input = p_input, crashes = 0, unprepared = coalesce(unprepared, jsonb_build_object(
    'before', jsonb_strip_nulls(jsonb_build_object(
      'queue', queue, 'priority', priority, 'concurrencyGroup', nullif(group_name, ''), 'costUnits', cost,
      'concurrencyLimit', concurrency_limit, 'maxAttempts', max_attempts, 'tags', tags
    ))
  ))
  where id = p_id;
  return weir.retry_jobs(array[p_id]) > 0;
end $$;
