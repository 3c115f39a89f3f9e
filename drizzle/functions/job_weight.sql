-- How much of a slot a job takes up in the time that a worker claims ahead for. p_of_handler is the worker's
-- own figure for the handler: 1 for a slow or unmeasured one, less for one that is quickly done.
create or replace function weir.job_weight(p_of_handler real, p_mode text) returns real language sql immutable as $$
  select case p_mode when 'run' then p_of_handler when 'prepare' then 0.01::real else 1::real end
$$;
