import { summedLanes } from '../backlog/lanes.ts';
import { type Queryable, type Sql, underAdmissionLock } from '../db/connect.ts';

const mostSyncs = 5;

/** Does what workers do before each claim, if none is live: an autoscaler must be able to grow from none. */
export async function syncIfUnattended(sql: Sql): Promise<void> {
  const [attended] = await sql`select from weir.live_workers limit 1`;
  for (let syncs = 0; !attended && syncs < mostSyncs; syncs++) {
    const [row] = await underAdmissionLock(sql, sql<{ more: boolean }[]>`select weir.sync_lanes() as more`);
    if (!row?.more) return;
  }
}

/** By queue, the jobs that a free worker could take now: not delayed, paused or held back by a limit. */
export function readStartable(sql: Queryable): Promise<{ queue: string; jobs: number }[]> {
  return sql`
    with handled as materialized (
      -- With no worker to ask, the next one may be of a release that knows any of them.
      select case when exists (select from weir.live_workers)
        then array(
          select unnest(handlers) collate "default" from weir.live_workers
          union select jsonb_object_keys(settings -> 'handlers') from weir.releases where current)
        else array(select distinct name collate "default" from ${summedLanes(sql)} l)
      end as names
    )
    select queue, sum(jobs)::float8 as jobs from (
      select queue collate "C", startable from handled, weir.startable(array['%'], names, now())
      -- A job that came by name meets its limits only once a worker has looked at it.
      union all select queue, waiting from handled, weir.lanes
        where mode = 'prepare' and not parked and name = any (names)
      -- It also takes a worker to put back the jobs of one that died.
      union all select queue, 1 from weir.running join weir.workers on id = worker_id where expires_at <= now()
    ) parts (queue, jobs) group by queue`;
}
