-- Brings lanes up to date with due jobs, changed settings and arrivals, as an exchange does before it claims, and
-- says whether more is left.
create or replace function weir.sync_lanes() returns boolean language plpgsql as $$
declare
  v_at timestamptz := weir.lock_admission();
  v_more boolean := weir.bring_due(v_at);
begin
  return weir.fold_arrivals(v_at) or v_more;
end $$;
