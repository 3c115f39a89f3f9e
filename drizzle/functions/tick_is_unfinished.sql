-- Whether the job or the workflow run that a schedule's tick started has yet to end.
create or replace function weir.tick_is_unfinished(p_tick weir.schedule_ticks) returns boolean
language sql stable as $$
  select exists (select from weir.runs where id = p_tick.run_id and finished_at is null)
    or exists (select from weir.jobs where id = p_tick.job_id)
      and not exists (select from weir.finished where job_id = p_tick.job_id)
$$;
