import type { Sql } from '../../lib/db/connect.ts';

/** Ages all that the claim times: reservations, timers and the windows of rate limits. */
export async function passTime(sql: Sql, ms: number): Promise<void> {
  const by = sql`${ms} * interval '1 millisecond'`;
  await sql`update weir.reservations set since = since - ${by}`;
  await sql`update weir.wakeups set due_at = due_at - ${by}`;
  // All leave before any comes back, or one could land on another that has yet to move.
  await sql`
    with old as (delete from weir.rate_buckets returning *)
    insert into weir.rate_buckets (gate, ends_at, last_start_at, expires_at, units)
    select gate, ends_at - ${by}, last_start_at - ${by}, expires_at - ${by}, units from old order by ends_at`;
}
