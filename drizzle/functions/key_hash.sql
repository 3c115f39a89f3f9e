-- What is stored of a key. Keys in different scopes never meet.
create or replace function weir.key_hash(p_scope text, p_key text) returns uuid language sql stable as $$
  select encode(substr(sha256(convert_to(p_scope, 'UTF8') || decode('00', 'hex') || convert_to(p_key, 'UTF8')), 1, 16), 'hex')::uuid
$$;
