import ms from 'ms';
import { readMarkers } from '../audit/markers.ts';
import type { Queryable, Sql } from '../db/connect.ts';
import type { Range } from '../metrics/types.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { rebuildPoints } from './size-points.ts';
import type { PoolHistory } from './types.ts';

type Points = PoolHistory['points'];

/** A chart has the peak and the last point of each of this many stretches. */
const stretches = 360;

/** Rebuilding takes time in the number of decisions, so points are stored, fine enough for a day's chart. */
const storedStretchMs = ms('1d') / stretches;

/** A pool's size and bounds from the start of a range until now. */
export async function readHistory(sql: Queryable, pool: string, range: Range): Promise<PoolHistory> {
  const { now, stored } = await readStoredUntil(sql, pool);
  const since = new Date(now.getTime() - ms(range));
  const stretchMs = ms(range) / stretches;
  const seam = stored && stored > since && stretchMs >= storedStretchMs ? stored : null;
  const [earlier, later, changes] = await Promise.all([
    seam ? readStored(sql, pool, since, stretchMs) : [],
    rebuildPoints(sql, pool, seam ?? since, stretchMs / 1000),
    readMarkers(sql, sql`kind = 'pool' and target = ${pool}`, since),
  ]);
  return { points: [...earlier, ...later], changes };
}

/** Stores the points of the stretches that have ended, and forgets those that no chart reaches. */
export async function storeHistories(sql: Sql): Promise<void> {
  const pools = await sql<{ pool: string }[]>`
    with recursive known as (
      select min(pool) as pool from weir.pool_decisions
      union all
      select (select min(pool) from weir.pool_decisions where pool > known.pool) from known where pool is not null)
    select pool from known where pool is not null and (select max(at) from weir.pool_decisions where pool = known.pool)
      > coalesce((select max(at) from weir.pool_sizes where pool = known.pool), '-infinity')`;
  for (const { pool } of pools) {
    const { now, stored } = await readStoredUntil(sql, pool);
    const since = stored ?? stretchEnd(now.getTime() - ms('31d'));
    // A whole stretch is left for decisions that commit late.
    const until = stretchEnd(now.getTime() - 2 * storedStretchMs);
    await sql`
      insert into weir.pool_sizes (pool, at, workers, min_workers, max_workers)
      select ${pool}, * from (${rebuildPoints(sql, pool, since, storedStretchMs / 1000)}) points where at <= ${until}
      on conflict do nothing`;
  }
  await sql`
    delete from weir.pool_sizes old where at < now() - interval '31 days' and (
      exists (select from weir.pool_sizes where pool = old.pool and at > old.at and at < now() - interval '31 days')
      or not exists (select from weir.pool_decisions where pool = old.pool))`;
}

const stretchEnd = (at: number) => new Date(Math.ceil(at / storedStretchMs) * storedStretchMs);

async function readStoredUntil(sql: Queryable, pool: string): Promise<{ now: Date; stored: Date | null }> {
  return onlyRow(
    await sql<{ now: Date; stored: Date | null }[]>`
      select now(), date_bin(stretch, max(at) - interval '1 microsecond', 'epoch') + stretch as stored
      from make_interval(secs => ${storedStretchMs / 1000}) stretch
        left join lateral (select max(at) as at from weir.pool_sizes where pool = ${pool}) latest on true
      group by stretch`,
  );
}

function readStored(sql: Queryable, pool: string, since: Date, stretchMs: number) {
  // Arrays compare by their first element, so max() picks a whole point with no sort.
  return sql<Points>`
    (select ${since}::timestamptz as at, workers, min_workers, max_workers from weir.pool_sizes
      where pool = ${pool} and at <= ${since} order by pool_sizes.at desc limit 1)
    union all
    select point.* from (
      select max(at) as last, to_timestamp(-(max(array[workers, -date_part('epoch', at)]))[2]) as peak
      from weir.pool_sizes where pool = ${pool} and at > ${since}
      group by date_bin(make_interval(secs => ${stretchMs / 1000}), at, ${since})
    ) stretch, lateral (
      select at, workers, min_workers, max_workers from weir.pool_sizes where pool = ${pool} and at in (last, peak)
    ) point
    order by at`;
}
