-- These runs and all their descendants.
create or replace function weir.subtree(p_ids bigint[]) returns bigint[] language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  return array(
    with recursive tree (id) as (
      select unnest(p_ids)
      union all
      select child.id from tree, lateral (select id from weir.runs where parent_id = tree.id offset 0) child
    )
    select id from tree
  );
end $$;
