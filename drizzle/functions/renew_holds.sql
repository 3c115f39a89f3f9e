-- Follows the lifting of holds in these trees. A run carries one hold at a time, so it now takes the next of those
-- that are left below it. Needs the roots' locks.
create or replace function weir.renew_holds(p_roots bigint[]) returns void language plpgsql as $$
begin
  perform weir.hold_run(hold) from (
    select distinct on (parent_id, hold ->> 'ownerId') hold from weir.runs
    where root_id = any (p_roots) and hold is not null and hold ->> 'runId' = id::text and hold ->> 'ownerId' <> id::text
    order by parent_id, hold ->> 'ownerId', (hold ->> 'needed')::bigint
  ) left_over;
end $$;
