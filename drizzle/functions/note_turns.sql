-- Records, for each queue that a claim served, whose turn it was last. Nulls are left out.
create or replace function weir.note_turns(p_turns weir.turns[]) returns void language plpgsql as $$
declare
  v_turn weir.turns;
begin
  foreach v_turn in array p_turns loop
    continue when v_turn.queue is null;
    insert into weir.queue_turns (queue, repertoire, served_at) values (v_turn.queue, v_turn.repertoire, v_turn.served_at)
    on conflict (queue, repertoire) do update set served_at = excluded.served_at;
    insert into weir.turns values (v_turn.*)
    on conflict (queue, repertoire, priority) do update set group_name = excluded.group_name, served_at = excluded.served_at;
  end loop;
end $$;
