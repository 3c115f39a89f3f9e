import type { Fragment } from 'postgres';
import type { Sql } from './connect.ts';

const churnedTables = [
  'arrivals',
  'batch_changes',
  'cause_changes',
  'causes',
  'counts',
  'duplicates',
  'lanes',
  'leases',
  'queue_turns',
  'rate_buckets',
  'reservations',
  'run_events',
  'turns',
  'wakeups',
];

/** The tables that need a vacuum, as what follows `from`. */
export function churned(sql: Sql): Fragment {
  return sql`
    unnest(${churnedTables}::text[]) name
    where pg_stat_get_dead_tuples(('weir.' || name)::regclass) > 1000 + pg_stat_get_live_tuples(('weir.' || name)::regclass) / 5`;
}

/** Vacuums the small tables that every exchange churns; autovacuum comes by only once a minute. */
export async function vacuum(sql: Sql): Promise<void> {
  const tables = await sql<{ name: string }[]>`select name from ${churned(sql)}`;
  for (const { name } of tables) await sql`vacuum (skip_locked) weir.${sql(name)}`;
}
