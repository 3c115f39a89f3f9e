-- Whether a job moves its run on or undoes a step of it. Nothing that stops a run may stop these.
create or replace function weir.is_free_job(p_name text, p_run_name text) returns boolean language sql immutable as $$
  select p_name = p_run_name || ':advance' or starts_with(p_name, p_run_name || '/') and p_name like '%:compensate'
$$;
