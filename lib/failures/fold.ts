import { type Sql, underAdmissionLock } from '../db/connect.ts';
import { tiers } from '../metrics/tiers.ts';
import { planForReads } from '../operations/snapshot.ts';

const steps = tiers.map((tier) => tier.step);
const keeps = tiers.map((tier) => tier.keep);
const rowsPerPrune = 10_000;

/** Brings the causes up to date, in one bounded pass, and says whether more is left. */
export async function foldCauses(sql: Sql): Promise<boolean> {
  // It takes a lock of its own, which needs the same isolation and single round trip.
  const [row] = await underAdmissionLock(
    sql,
    sql<{ more: boolean }[]>`select weir.fold_causes(${steps}::int[]) as more`,
  );
  return row?.more === true;
}

/** Forgets expired buckets, and the cleared causes and ended bulk actions that no chart reaches back to. */
export async function pruneTriage(sql: Sql): Promise<boolean> {
  const longAgo = sql`now() - make_interval(secs => ${Math.max(...keeps)})`;
  const prune = sql`
    with causes as (
      delete from weir.causes where id in (
        select id from weir.causes where jobs <= 0 and last_seen_at < ${longAgo}
        limit ${rowsPerPrune} for update skip locked)
    ), actions as (
      delete from weir.bulk_actions where created_at < ${longAgo} and status <> 'running'
    )
    delete from weir.cause_buckets where ctid = any(array(
      select expired.ctid from unnest(${steps}::int[], ${keeps}::int[]) as tier(step, keep), lateral (
        select ctid from weir.cause_buckets
        where step = tier.step and bucket < now() - make_interval(secs => tier.keep)
        order by bucket limit ${rowsPerPrune}) expired))`;
  const [, pruned] = await sql.batch([planForReads(sql), prune]);
  return pruned.count >= rowsPerPrune;
}
