-- Takes a job that has just arrived where nothing else waits and no limit is in question, and returns its chain.
-- There is then nothing to put in order or to weigh, and `weir.claim` would take several times as long to find that
-- out. In any doubt it returns null and leaves the job to the claim. Needs the admission lock.
create or replace function weir.take_lone_job(p_worker weir.workers, p_appetite weir.appetite, p_at timestamptz)
returns weir.chain language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_arrivals weir.arrivals[] := array(select arrivals from weir.arrivals order by id limit 2);
  v_job weir.arrivals := v_arrivals[1];
  v_job_id bigint;
begin
  if cardinality(v_arrivals) <> 1 then return null; end if;
  if (
    v_job.waiting = 1 and v_job.mode = 'run' and 'run' = any (p_appetite.modes) and v_job.queue like any (p_worker.queues)
    and p_appetite.needs[array_position(p_worker.handlers, v_job.name)] = 0 and p_appetite.slots > 0
    and p_appetite.capacity - weir.kept_for_floors(p_appetite.floors - v_job.queue) >= 1
  ) is not true then return null; end if;

  delete from weir.ready
  where (lane_id, ticket) = (v_job.lane_id, v_job.head)
    and not exists (select from weir.lanes where not parked) and not exists (select from weir.lanes where id = v_job.lane_id)
    and not exists (select from weir.reservations)
    and case when v_job.concurrency_limit is null and not exists (select from weir.settings where scope <> 'pool')
      then true else weir.is_unhindered(v_job, p_at) end
  returning job_id into v_job_id;
  if not found then return null; end if;

  delete from weir.arrivals where id = v_job.id;
  -- It took nobody's turn, but a queue keeps its floor only while it is known to be in use.
  perform weir.note_turns(array[row(v_job.queue, p_worker.repertoire, v_job.priority, v_job.group_name, p_at)::weir.turns])
  where not exists (
    select from weir.queue_turns
    where (queue, repertoire) = (v_job.queue, p_worker.repertoire) and served_at > p_at - interval '1 second'
  );
  return row(v_job.queue, v_job.name, v_job.group_name, v_job.max_cost, p_at, array[v_job_id])::weir.chain;
end $$;
