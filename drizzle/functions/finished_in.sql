-- One group's jobs in one final state, from the index `finished_by_group`; see `weir.finished_as`.
create or replace function weir.finished_in(p_state text, p_group text)
returns setof weir.finished language sql stable as $$
  select * from weir.finished
  where hashtextextended(group_name, hashtextextended(state, 0)) = hashtextextended(p_group, hashtextextended(p_state, 0))
    and group_name <> '' and coalesce(state = p_state and group_name = p_group, false)
$$;
