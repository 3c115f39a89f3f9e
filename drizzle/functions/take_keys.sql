-- Gives each key to its job unless another holds it, and returns each key's holder: the job itself if it has no key.
-- It waits for a transaction that has taken one of the keys. Taking them in order keeps two calls from deadlocking.
create or replace function weir.take_keys(p_hashes uuid[], p_ids bigint[], p_unique boolean)
returns bigint[] language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  v_holders bigint[];
begin
  if array_remove(p_hashes, null) = '{}' then return p_ids; end if;
  loop
    delete from weir.job_keys where hash = any (array(
      select hash from weir.lapsed_keys where hash = any (p_hashes) order by hash for update
    ));
    insert into weir.job_keys (hash, job_id, is_unique)
    select distinct on (hash) hash, id, p_unique from unnest(p_hashes, p_ids) wanted (hash, id)
    where hash is not null order by hash, id
    on conflict do nothing;

    -- At repeatable read, a row that has since been deleted still shows beside the newer one.
    select array_agg(case when wanted.hash is null then id else (
      select job_id from weir.job_keys where hash = wanted.hash and job_id <> 0 order by job_id + 0 desc limit 1
    ) end order by place) into v_holders
    from unnest(p_hashes, p_ids) with ordinality wanted (hash, id, place);
    -- A key that was in the way a moment ago may be gone.
    if array_position(v_holders, null) is null then return v_holders; end if;
  end loop;
end $$;
