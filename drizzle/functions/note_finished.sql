-- Whatever adds or removes finished jobs, this counts them and tells their causes, batches and runs. It reads the jobs
-- once, and again only for those of these that have something to hear.
create or replace function weir.note_finished() returns trigger language plpgsql
set enable_seqscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_sign integer := case when tg_op = 'INSERT' then 1 else -1 end;
  v_states text[];
  v_near_batch boolean;
begin
  with kind as (
    select state, queue, name, count(*) as jobs, min(job_id) as first, max(job_id) as last
    from changed group by state, queue, name
  ), counted as (
    insert into weir.counts (state, queue, name, jobs) select state, queue, name, v_sign * jobs from kind
  )
  -- Jobs that finish together mostly have ids close together, so one probe shows that none of them is in a batch.
  select array_agg(state),
    bool_or((select job_id from weir.batch_members where job_id >= first order by 1 limit 1) <= last)
  into v_states, v_near_batch from kind;

  if 'failed' = any (v_states) then
    perform weir.note_failures(array(select job_id from changed where state = 'failed'), v_sign);
  end if;
  if v_near_batch then perform weir.note_members(array(select job_id from changed)); end if;
  if v_sign = 1 and 'completed' <> any (v_states) then
    perform weir.lose_jobs(array(select job_id from changed where state <> 'completed'));
  end if;
  return null;
end $$;

create or replace trigger note_added after insert on weir.finished
referencing new table as changed for each statement execute function weir.note_finished();
create or replace trigger note_removed after delete on weir.finished
referencing old table as changed for each statement execute function weir.note_finished();
