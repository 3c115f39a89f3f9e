-- Deletes up to about p_limit runs that are older than the current release keeps finished jobs. A tree goes whole,
-- when all of it has finished, down to the jobs that it pays for. Says whether more may be left.
create or replace function weir.prune_runs(p_limit integer) returns boolean language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_retention jsonb := (select settings -> 'retention' from weir.releases where current);
  v_root bigint;
  v_tree bigint[];
  v_ids bigint[] := '{}';
begin
  for v_root in
    select old.id from unnest('{completed,cancelled,failed}'::text[]) kept_as, lateral (
      select id from weir.runs
      where phase = kept_as and parent_id is null and finished_at < now() - interval '1 millisecond'
        * (v_retention -> case when kept_as = 'failed' then 'failed' else 'completed' end)::float8
      offset 0
    ) old
  loop
    perform from weir.runs where id = v_root and finished_at is not null for no key update skip locked;
    continue when not found;
    v_tree := weir.subtree(array[v_root]);
    continue when exists (select from weir.runs where id = any (v_tree) and finished_at is null)
      or exists (select from weir.run_events where run_id = any (v_tree) and kind = 'parked')
      or exists (
        select from weir.runs run, lateral (select id, name from weir.jobs where run_id = run.id offset 0) job
        where run.id = any (v_tree) and not weir.is_free_job(job.name, run.name)
          and not exists (select from weir.finished where job_id = job.id)
      );
    v_ids := v_ids || v_tree;
    exit when cardinality(v_ids) >= p_limit;
  end loop;

  delete from weir.run_events where run_id = any (v_ids);
  delete from weir.charges where run_id = any (v_ids);
  delete from weir.branches where run_id = any (v_ids);
  delete from weir.transitions where run_id = any (v_ids);
  delete from weir.runs where id = any (v_ids);
  return cardinality(v_ids) >= p_limit;
end $$;
