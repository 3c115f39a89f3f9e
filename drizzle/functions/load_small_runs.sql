-- The runs of claimed jobs, to go with the claim and save each job a round trip. This happens under the admission
-- lock, so a run whose state is large or whose ancestors are many comes without them, and is read again if need be.
create or replace function weir.load_small_runs(p_ids bigint[]) returns json language plpgsql stable strict as $$
declare
  c_most_state_bytes constant integer := 8 * 1024;
begin
  return weir.load_runs(p_ids, array(
    select id from weir.runs
    where id = any (p_ids) and (
      parent_id <> root_id
      or case when position is null then octet_length(state::text) else state_bytes end > c_most_state_bytes
    )
  ), '{}');
end $$;
