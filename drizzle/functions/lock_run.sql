-- Takes the lock that guards a run's whole tree, and returns the run as it is then. It comes before the admission
-- lock, and is held for one statement only, because workers' exchanges wait for it.
create or replace function weir.lock_run(p_id bigint) returns weir.runs language plpgsql as $$
begin
  perform from weir.runs where id = (select root_id from weir.runs where id = p_id) for no key update;
  return (select run from weir.runs run where id = p_id);
end $$;
