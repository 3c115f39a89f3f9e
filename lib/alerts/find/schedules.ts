import type { Queryable } from '../../db/connect.ts';
import type { Scene, Sighting } from '../sighting.ts';
import type { FindingOf } from '../types.ts';

/** Even a schedule that fires every second shows a miss to several passes. */
const ticksLookedAt = 50;

/** Schedules that are overdue now, or that lately missed ticks or could not fire. */
export async function findMissedSchedules(sql: Queryable, { lookback }: Scene): Promise<Sighting[]> {
  const rows = await sql<FindingOf<'missed_schedule'>[]>`
    select 'missed_schedule' as kind, name, case when overdue > late then 0 else missed end as missed,
      round(1000 * date_part('epoch', greatest(overdue, late))) as late_ms, error
    from weir.schedules s,
      lateral (
        select case when paused and coalesce(paused_until >= next_at, true) then interval '0'
          else greatest(interval '0', now() - next_at) end as overdue) due,
      lateral (
        select coalesce(sum(missed), 0)::float8 as missed,
          coalesce(max(recorded_at - first_missed_at), interval '0') as late,
          (array_agg(left(coalesce(error, 'no message'), 300) order by id desc) filter (where outcome = 'failed'))[1]
            as error
        from (select * from weir.schedule_ticks where schedule = s.name order by id desc limit ${ticksLookedAt}) latest
        where recorded_at > ${lookback}) ticks
    where removed_at is null and (overdue > interval '1 second' or missed > 0 or error is not null)`;
  return rows.map((finding) => ({
    finding,
    measure: finding.error ? Number.POSITIVE_INFINITY : finding.lateMs,
  }));
}
