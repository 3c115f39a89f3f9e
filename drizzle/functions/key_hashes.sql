-- For each spec, the hashes of its keys, or nulls.
create or replace function weir.key_hashes(p_specs json)
returns table (number bigint, idempotency_key uuid, unique_key uuid) language sql stable as $$
  select ordinality, weir.key_hash('idempotency:' || name, "idempotencyKey"), weir.key_hash('unique:' || name, "uniqueKey")
  from rows from (json_to_recordset(p_specs) as (name text, "idempotencyKey" text, "uniqueKey" text)) with ordinality
$$;
