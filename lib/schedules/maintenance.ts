import type { Sql } from '../db/connect.ts';

const keptTicks = 500;

/** Keeps each schedule's latest ticks, and forgets schedules that were removed a month ago. */
export async function pruneSchedules(sql: Sql): Promise<void> {
  await sql`
    with forgotten as (delete from weir.schedules where removed_at < now() - interval '30 days')
    delete from weir.schedule_ticks tick using (
      select name, (
        select id from weir.schedule_ticks where schedule = name order by id desc offset ${keptTicks} limit 1
      ) as last_id
      from weir.schedules offset 0
    ) old
    -- A tick whose run is unfinished is what makes later ones skip.
    where tick.schedule = old.name and tick.id <= old.last_id and outcome <> 'requested'
      and not weir.tick_is_unfinished(tick)`;
}
