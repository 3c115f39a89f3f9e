-- Counts cost and started workflows against runs and all their ancestors. Needs their roots' locks.
create or replace function weir.spend(p_ids bigint[], p_costs bigint[], p_started integer[])
returns void language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_nestloop = on set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  update weir.runs set cost_units = cost_units + total.cost, started_workflows = started_workflows + total.started
  from (
    select payer.id, sum(cost) as cost, sum(started) as started
    from unnest(p_ids, p_costs, p_started) spent (id, cost, started), weir.lineage(spent.id) payer
    group by payer.id
  ) total
  where runs.id = total.id;
end $$;
