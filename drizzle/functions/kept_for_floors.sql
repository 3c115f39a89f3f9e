-- The part of a worker's capacity that is kept for these floors; see `Appetite` in lib/workers/protocol.ts.
create or replace function weir.kept_for_floors(p_floors jsonb) returns real language plpgsql immutable as $$
begin
  if p_floors = '{}' then return 0; end if;
  return (select sum(value::real) from jsonb_each(p_floors));
end $$;
