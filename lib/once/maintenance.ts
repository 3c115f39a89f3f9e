import type { Sql } from '../db/connect.ts';

/** Forgets the keys of `ctx.once` that are past their 30 days. Resolves with whether more are left. */
export async function pruneOnceKeys(sql: Sql): Promise<boolean> {
  const step = 5000;
  const { count } = await sql`
    delete from weir.once_keys where hash = any (array(
      select hash from weir.once_keys where changed_at < now() - weir.once_kept()
      order by changed_at limit ${step} for update skip locked
    ))`;
  return count === step;
}
