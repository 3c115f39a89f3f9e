-- A run and its ancestors, nearest first.
create or replace function weir.lineage(p_id bigint) returns setof weir.runs language sql stable rows 2 as $$
  with recursive line as (
    select * from weir.runs where id = p_id
    union all
    select parent.* from line, lateral (select * from weir.runs where id = line.parent_id offset 0) parent
  )
  select * from line
$$;
