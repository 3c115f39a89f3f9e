-- A chain is a run of one lane's jobs that a worker does one after another, in one slot and on one job's cost,
-- so that admitting them is decided once. It is kept to about two milliseconds, a twenty-fifth of a slot's weight,
-- so only handlers that return almost at once are ever chained.
create or replace function weir.chain_length(p_weight real) returns integer language sql immutable as $$
  select least(32, greatest(1, floor(0.04 / p_weight)))::integer
$$;
