-- Stores the log lines and progress of jobs that the worker holds; see `Update` in lib/logs/buffer.ts. Of each job's
-- log it keeps the chunks that reach into the last p_most_weight.
create or replace function weir.write_output(p_worker_id bigint, p_updates json, p_most_weight integer)
returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_held bigint[] := array(select job_id from weir.held where worker_id = p_worker_id);
  v_given record;
  v_weight bigint;
begin
  -- The exchange that settles the job flushes this too.
  perform set_config('synchronous_commit', 'off', true);
  for v_given in
    select * from json_to_recordset(p_updates) as ("jobId" bigint, progress float8, logged integer, weight integer, lines json)
    where "jobId" = any (v_held) order by 1
  loop
    insert into weir.job_output as stored (job_id, progress, lines, weight)
    values (v_given."jobId", v_given.progress, v_given.logged, v_given.weight)
    on conflict (job_id) do update set progress = coalesce(excluded.progress, stored.progress),
      lines = stored.lines + excluded.lines, weight = stored.weight + excluded.weight
    returning weight into v_weight;
    continue when v_given.weight = 0;

    insert into weir.job_logs (job_id, weight_so_far, stored_at, lines)
    values (v_given."jobId", v_weight, now(), v_given.lines);
    if v_weight > p_most_weight then
      delete from weir.job_logs where job_id = v_given."jobId" and weight_so_far <= v_weight - p_most_weight;
    end if;
  end loop;
end $$;
