import type { Fragment } from 'postgres';
import type { Sql } from './connect.ts';

/** For a table with fewer rows than this, the planner may prefer reading them all to probing an index. */
const fewRows = 1000;

/** The tables that were last measured with few rows and now have many, as what follows `from`. */
export function outgrown(sql: Sql): Fragment {
  return sql`
    pg_class where relnamespace = 'weir'::regnamespace and relkind = 'r'
      and reltuples >= 0 and reltuples < ${fewRows} and pg_stat_get_live_tuples(oid) > ${2 * fewRows}`;
}

/**
 * Measures those tables again. Connections keep their plans until then, so after a quiet spell a burst would take time
 * in the square of its size, and autovacuum comes by only once a minute.
 */
export async function analyze(sql: Sql): Promise<void> {
  const tables = await sql<{ name: string }[]>`select relname as name from ${outgrown(sql)}`;
  for (const { name } of tables) await sql`analyze (skip_locked) weir.${sql(name)}`;
}
