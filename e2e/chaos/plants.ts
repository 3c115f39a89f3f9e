/** Bugs that can be planted in a chaos run's database, to show that the checker finds them. */
export const plants = {
  /** Admission ignores cost. */
  overspend: `
    create or replace function weir.has_room(p_cost integer, p_cost_room bigint, p_slot_room integer, p_reserved integer)
    returns boolean language sql immutable as $$ select coalesce(p_slot_room > 0, true) $$`,
  /** One acknowledged job in 500 never gets a ticket, and vanishes. */
  lose: `
    create function weir.planted_loss() returns trigger language plpgsql as $$
    begin return case when new.id % 500 > 0 or new.name <> 'quick' then new end; end $$;
    create trigger planted before insert on weir.jobs for each row execute function weir.planted_loss()`,
  /** A run's cost is never counted. */
  uncharged: `
    create function weir.planted_discount() returns trigger language plpgsql as $$
    begin new.cost_units := 0; return new; end $$;
    create trigger planted before update on weir.runs for each row execute function weir.planted_discount()`,
  /** The running totals miss failed jobs. */
  miscount: `
    create function weir.planted_miscount() returns trigger language plpgsql as $$
    begin return case when new.state <> 'failed' then new end; end $$;
    create trigger planted before insert on weir.counts for each row execute function weir.planted_miscount()`,
};

export type Plant = keyof typeof plants;
