import type { Sql } from '../db/connect.ts';

const batch = 5000;

/** Deletes audit entries that are older than the current release keeps them. True says that more are left. */
export async function pruneAudit(sql: Sql): Promise<boolean> {
  const { count } = await sql`
    delete from weir.audit where id in (
      select id from weir.audit
      where at < now() - interval '1 millisecond'
        * (select (settings -> 'retention' ->> 'audit')::float8 from weir.releases where current)
      order by at limit ${batch})`;
  return count === batch;
}
