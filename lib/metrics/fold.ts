import type { Queryable, Sql } from '../db/connect.ts';
import { mergeTally, type PackedTally, packTally, type Tally, tallyFor } from './tally.ts';
import { bucketOf, finestStep, type SeriesScope, tiers } from './tiers.ts';

interface Flush {
  at: number;
  queues: Record<string, Record<string, PackedTally>>;
  groups: Record<string, PackedTally>;
}

type RollupKey = [scope: SeriesScope, name: string, handler: string, step: number, bucket: number];

const flushesPerPass = 500;
/** Stored bytes, which compress about fourfold. Bounds how long a pass holds the event loop. */
const bytesPerPass = 750_000;

/** Merges the oldest flushes into the rollups of every tier, and says whether there were any. */
export function foldFlushes(sql: Sql): Promise<boolean> {
  return sql.begin(async (tx) => {
    // The timeout frees the lock if this host freezes.
    const [turn] = await tx<{ won: boolean }[]>`
      select pg_try_advisory_xact_lock(hashtext('weir.rollups')) as won,
        set_config('idle_in_transaction_session_timeout', '30s', true)`;
    if (!turn?.won) return false;
    const flushes = await tx<Flush[]>`
      delete from weir.flushes where id in (
        select id from (
          select id, sum(bytes) over (order by at, id) - bytes as earlier_bytes
          from (
            select id, at, pg_column_size(queues) + pg_column_size(groups) as bytes
            from weir.flushes order by at limit ${flushesPerPass}
          ) oldest
        ) sized where earlier_bytes < ${bytesPerPass})
      returning extract(epoch from at)::float8 as at, queues, groups`;
    if (flushes.length === 0) return false;
    await addToRollups(tx, tallyByRollup(flushes));
    return true;
  });
}

/** Keys are `RollupKey`s as JSON. */
function tallyByRollup(flushes: Flush[]): Map<string, Tally> {
  const tallies = new Map<string, Tally>();
  const add = (key: RollupKey, tally: PackedTally) =>
    mergeTally(tallyFor(tallies, JSON.stringify(key)), tally);
  for (const { at, queues, groups } of flushes) {
    const bucket = bucketOf(at, finestStep);
    for (const [queue, handlers] of Object.entries(queues)) {
      for (const [handler, tally] of Object.entries(handlers)) {
        add(['all', '', '', finestStep, bucket], tally);
        add(['queue', queue, '', finestStep, bucket], tally);
        add(['handler', queue, handler, finestStep, bucket], tally);
      }
    }
    for (const [group, tally] of Object.entries(groups)) add(['group', group, '', finestStep, bucket], tally);
  }
  for (const [key, tally] of [...tallies]) {
    const [scope, name, handler, , bucket] = JSON.parse(key) as RollupKey;
    const packed = packTally(tally);
    for (const { step } of tiers.slice(1)) add([scope, name, handler, step, bucketOf(bucket, step)], packed);
  }
  return tallies;
}

async function addToRollups(tx: Queryable, byKey: Map<string, Tally>): Promise<void> {
  const tallies = [...byKey.values()];
  const keys = tx`(
    select position::int - 1 as position, key->>0 as scope, key->>1 as name, key->>2 as handler,
      (key->>3)::int as step, to_timestamp((key->>4)::float8) as bucket
    from jsonb_array_elements(${`[${[...byKey.keys()]}]`}::text::jsonb) with ordinality as keys(key, position))`;
  const stored = await tx<{ position: number; tally: PackedTally }[]>`
    select k.position, r.tally from ${keys} k, lateral (
      select tally from weir.rollups r
      where (r.scope, r.name, r.step, r.bucket, r.handler) = (k.scope, k.name, k.step, k.bucket, k.handler)
      limit 1) r`;
  for (const { position, tally } of stored) mergeTally(tallies[position] as Tally, tally);
  await tx`
    insert into weir.rollups (scope, name, handler, step, bucket, tally, ended)
    select scope, name, handler, step, bucket, tally, (tally->>0)::bigint + (tally->>1)::bigint
    from ${keys} k
    join json_array_elements(${JSON.stringify(tallies.map(packTally))}::text::json)
      with ordinality as t(tally, position) on t.position = k.position + 1
    on conflict (scope, name, step, bucket, handler) do update set tally = excluded.tally, ended = excluded.ended`;
}
