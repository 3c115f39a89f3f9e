-- Counts members as what they now are. It runs as their transaction commits: by then it can tell a retry from a
-- deletion, and every transaction that changes a count has the admission lock, so batches need no lock order. A
-- member that is deleted or pruned stays counted as it ended, or as cancelled if it had not.
create or replace function weir.count_members() returns trigger language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_batch_id bigint;
begin
  for v_batch_id in
    with member as materialized (
      select job_id, batch_id, state as was, coalesce(ending, case
        when kept then 'pending' when state = 'pending' then 'cancelled' else state
      end) as state, kept
      from weir.batch_members,
        lateral (select (select state from weir.finished where job_id = batch_members.job_id) offset 0) last (ending),
        lateral (select ending is not null or exists (select from weir.jobs where id = job_id offset 0) offset 0) job (kept)
      where job_id = any (new.job_ids)
    ), moved as (
      update weir.batch_members stored
      set state = coalesce((select state from weir.finished where job_id = stored.job_id), 'pending')
      where job_id = any (array(select job_id from member where kept and state <> was))
    ), gone as (
      delete from weir.batch_members where job_id = any (array(select job_id from member where not kept))
    ), change as (
      select batch_id,
        sum((state = 'completed')::integer - (was = 'completed')::integer) as completed,
        sum((state = 'failed')::integer - (was = 'failed')::integer) as failed,
        sum((state = 'cancelled')::integer - (was = 'cancelled')::integer) as cancelled
      from member where state <> was group by batch_id
    ), counted as (
      update weir.batches batch set completed = batch.completed + change.completed, failed = batch.failed + change.failed,
        cancelled = batch.cancelled + change.cancelled
      from change where id = batch_id and id = any (array(select batch_id from change))
      returning id, status <> 'running' or batch.completed + batch.failed + batch.cancelled = total as turns
    )
    select id from counted where turns
  loop
    perform weir.finish_batch(v_batch_id);
  end loop;
  delete from weir.batch_changes where id = new.id;
  return null;
end $$;

do $$ begin
  create constraint trigger count after insert on weir.batch_changes
  initially deferred for each row execute function weir.count_members();
exception when duplicate_object then null;
end $$;
