-- Files jobs that have just become failed under their causes or, with a p_sign of -1, takes out those that no
-- longer are. `note_finished` calls it, so it holds whatever fails, retries or removes a job.
create or replace function weir.note_failures(p_ids bigint[], p_sign integer) returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  if p_sign < 0 then
    with removed as (delete from weir.failures where job_id = any (p_ids) returning cause)
    insert into weir.cause_changes (cause, jobs) select cause, -count(*) from removed group by cause;
    return;
  end if;

  with alike as materialized (
    select weir.cause_of(queue, name, coalesce(error, '')) as cause, queue, name, coalesce(error, '') as message,
      worker, array_agg(job_id) as job_ids, array_agg(finished_at) as times, min(finished_at) as first_at,
      max(finished_at) as last_at
    from weir.finished where job_id = any (p_ids) group by queue, name, error, worker
  ), filed as (
    insert into weir.failures (job_id, finished_at, cause) select unnest(job_ids), unnest(times), cause from alike
  )
  insert into weir.cause_changes (cause, jobs, first_at, last_at, queue, name, message, release)
  select cause, sum(cardinality(job_ids)), min(first_at), max(last_at), queue, name,
    (array_agg(message order by last_at desc))[1],
    -- A worker that crashed has no row by now.
    coalesce(
      (select release_id from weir.workers where host || ':' || pid = worker order by id desc limit 1),
      (select id from weir.releases where current)
    )
  from alike group by cause, queue, name, worker, date_bin('10 seconds', last_at, 'epoch');
end $$;
