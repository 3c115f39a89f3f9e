-- The unparked lanes of every queue, handler and mode, read eight at a time. Most have only a lane or two, and so share
-- an index probe. One that reaches the eighth place may have any number: that lane stands for them all, and the
-- rest are skipped.
create or replace function weir.skim_lanes() returns table (lane weir.lanes, stands_for_all boolean)
language sql stable as $$
  with recursive page as (
    select array(select lane from weir.lanes lane where not parked order by queue, name, mode limit 8) as lanes
    union all
    select array(
      select lane from weir.lanes lane
      where not parked and (queue, name, mode) > ((eighth).queue, (eighth).name, (eighth).mode)
      order by queue, name, mode limit 8
    )
    from (select lanes[8] as eighth from page where cardinality(lanes) = 8 offset 0) previous
  )
  select lane, coalesce((lane).id = (eighth).id, false)
  from (select unnest(lanes) as lane, eighth from (select lanes, lanes[8] as eighth from page offset 0) page) skimmed
  where (lane).id = (eighth).id
    or ((lane).name, (lane).queue, (lane).mode) is distinct from ((eighth).name, (eighth).queue, (eighth).mode)
$$;
