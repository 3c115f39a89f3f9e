-- Counts a bounded number of changes into their causes and into buckets of each length in p_steps, and says
-- whether more are left. A second caller waits, so that it then reads what the first one counted.
create or replace function weir.fold_causes(p_steps integer[]) returns boolean language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  c_batch constant integer := 2000;
  v_changes weir.cause_changes[];
begin
  if not exists (select from weir.cause_changes) then return false; end if;
  perform pg_advisory_xact_lock(hashtext('weir.causes'));
  with taken as (
    delete from weir.cause_changes where id = any (array(select id from weir.cause_changes order by id limit c_batch))
    returning cause_changes
  )
  select array_agg(cause_changes) into v_changes from taken;

  insert into weir.causes as known
    (id, jobs, first_seen_at, last_seen_at, queue, name, message, first_release, last_release)
  select cause, sum(jobs), min(first_at), max(last_at), min(queue), min(name),
    (array_agg(message order by last_at desc))[1], (array_agg(release order by first_at))[1],
    (array_agg(release order by last_at desc))[1]
  from unnest(v_changes) where jobs > 0 group by cause
  on conflict (id) do update set
    jobs = known.jobs + excluded.jobs,
    first_seen_at = least(known.first_seen_at, excluded.first_seen_at),
    last_seen_at = greatest(known.last_seen_at, excluded.last_seen_at),
    message = case when excluded.last_seen_at < known.last_seen_at then known.message else excluded.message end,
    last_release = case when excluded.last_seen_at < known.last_seen_at then known.last_release
      else excluded.last_release end;

  update weir.causes set jobs = causes.jobs + gone.jobs
  from (select cause, sum(jobs) as jobs from unnest(v_changes) where jobs < 0 group by cause) gone
  where causes.id = gone.cause;

  insert into weir.cause_buckets as known (cause, step, bucket, failures)
  select cause, step, date_bin(make_interval(secs => step), last_at, 'epoch'), sum(jobs)
  from unnest(v_changes), unnest(p_steps) step where jobs > 0 group by 1, 2, 3
  on conflict (cause, step, bucket) do update set failures = known.failures + excluded.failures;

  return coalesce(cardinality(v_changes), 0) = c_batch;
end $$;
