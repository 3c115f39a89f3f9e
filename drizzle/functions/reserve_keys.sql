-- Takes all the keys of a call that needs several statements, in the order of `weir.key_holders`, so that it cannot
-- deadlock with another either. To its own statements they then look lapsed.
create or replace function weir.reserve_keys(p_specs json) returns void language plpgsql set jit = off as $$
begin
  insert into weir.job_keys (hash, job_id, is_unique)
  select hash, 0, is_unique
  from weir.key_hashes(p_specs), lateral (values (idempotency_key, false), (unique_key, true)) wanted (hash, is_unique)
  where hash is not null order by is_unique, hash
  on conflict do nothing;
end $$;
