-- A row's rate limit as [specificity, units, milliseconds], or null if the row says nothing of one. It is kept from
-- being inlined, so that claims with no rate limit do not pay for setting up its expression.
create or replace function weir.ranked_rate(p_specificity integer, p_rate jsonb) returns bigint[]
language plpgsql immutable strict as $$
begin
  return array[p_specificity, (p_rate ->> 'units')::bigint, (p_rate ->> 'per')::bigint];
end $$;
