-- The moves that still hold: at most one for each run, decided on its present version, and within its own and
-- every ancestor's limits together with the moves before it. Needs the roots' locks. A run whose move is
-- refused is decided again on what is true by then.
create or replace function weir.accepted_moves(p_moves weir.move[]) returns weir.move[] language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  return array(
    with recursive current as (
      select distinct on (move.run) move.job, move.cost, move.started, run.*
      from unnest(p_moves) move, lateral (
        select id, parent_id, max_cost_units - cost_units as cost_left,
          max_started_workflows - started_workflows as started_left
        from weir.runs where id = move.run and version = move.version offset 0
      ) run
      where move.version is not null
      order by move.run, move.job
    ), payer as (
      select * from current where cost > 0 or started > 0
      union all
      select job, cost, started, parent.* from payer, lateral (
        select id, parent_id, max_cost_units - cost_units, max_started_workflows - started_workflows
        from weir.runs where id = payer.parent_id offset 0
      ) parent
      where payer.parent_id is not null
    ), accepted as (
      select job from current
      except
      select job from (
        select job, cost > 0 and sum(cost) over earlier > cost_left
          or started > 0 and sum(started) over earlier > started_left as passes
        from payer window earlier as (partition by id order by job)
      ) tried
      where passes
    )
    select move from unnest(p_moves) move where (move.job in (select job from accepted)) is true
  );
end $$;
