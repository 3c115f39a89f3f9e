import type { Sql } from '../db/connect.ts';

const batch = 10_000;

/** Deletes rate buckets that have left their windows, and says whether more are left. */
export async function pruneRates(sql: Sql): Promise<boolean> {
  const { count } = await sql`
    delete from weir.rate_buckets where ctid = any (array(
      select ctid from weir.rate_buckets where expires_at < now() order by expires_at limit ${batch}
      for update skip locked))`;
  return count === batch;
}
