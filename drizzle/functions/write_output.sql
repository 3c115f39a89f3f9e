-- Stores the log lines and progress of jobs that the worker holds; see `Update` in lib/logs/buffer.ts. Of each job's
-- log it keeps the chunks that reach into the last p_most_weight.
create or replace function weir.write_output(p_worker_id bigint, p_updates json, p_most_weight integer)
returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  -- The exchange that settles the job flushes this too.
  perform set_config('synchronous_commit', 'off', true);
  with given as materialized (
    select * from json_to_recordset(p_updates)
      as given ("jobId" bigint, progress float8, logged integer, weight integer, lines json)
    where ("jobId" in (select job_id from weir.held where worker_id = p_worker_id)) is true
  ), counted as (
    insert into weir.job_output as stored (job_id, progress, lines, weight)
    select "jobId", progress, logged, weight from given order by 1
    on conflict (job_id) do update set progress = coalesce(excluded.progress, stored.progress),
      lines = stored.lines + excluded.lines, weight = stored.weight + excluded.weight
    returning job_id, weight
  ), trimmed as (
    delete from weir.job_logs chunk using counted
    where chunk.job_id = counted.job_id and chunk.weight_so_far <= counted.weight - p_most_weight
  )
  insert into weir.job_logs (job_id, weight_so_far, stored_at, lines)
  select "jobId", ((select jsonb_object_agg(job_id, weight) from counted) ->> "jobId"::text)::bigint, now(), lines
  from given where weight > 0;
end $$;
