-- One handler's jobs in one queue and final state. Postgres inlines this, so a caller can read them in order of
-- `finished_at` straight from the index `finished_by_handler`.
create or replace function weir.finished_as(p_state text, p_queue text, p_name text)
returns setof weir.finished language sql stable as $$
  select * from weir.finished
  where hashtextextended(name, hashtextextended(queue, hashtextextended(state, 0)))
      = hashtextextended(p_name, hashtextextended(p_queue, hashtextextended(p_state, 0)))
    -- Written so that the planner does not count the same condition twice and expect almost no rows.
    and coalesce(state = p_state and queue = p_queue and name = p_name, false)
$$;
