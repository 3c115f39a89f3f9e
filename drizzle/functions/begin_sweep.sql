-- Begins a sweep, in place of any other. Returns false if a batch that is to be cancelled has finished.
create or replace function weir.begin_sweep(p_id bigint, p_sweep text) returns boolean language plpgsql as $$
declare
  v_at timestamptz := weir.lock_admission();
begin
  update weir.batches set sweep = p_sweep, swept_to = 0, cancelled_at = case
    when p_sweep = 'cancel' then coalesce(cancelled_at, v_at) when status <> 'running' then cancelled_at
  end
  where id = p_id and (p_sweep <> 'cancel' or status = 'running');
  return found;
end $$;
