-- Whether the lanes that have a group are too many to add up for each reader. Once they are summarised, far fewer
-- will do: that is quicker to check, and a number that hovers at the edge does not make and drop summaries.
create or replace function weir.crowded() returns boolean language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
begin
  return exists (
    select from weir.lanes where group_name > ''
    offset case when (select true from weir.lane_summary where single) then 500 else 5000 end - 1
  );
end $$;
