import { isPooled, type Sql } from '../db/connect.ts';
import { onlyRow } from '../operations/snapshot.ts';

/** The most connections that each part opens. A supervisor has one more for leases, and one to listen. */
export const connectionsFor = { exchanges: 2, handlers: 2, supervision: 3 };

export const connectionsPerWorker = connectionsFor.exchanges + connectionsFor.handlers;
export const connectionsPerSupervisor = connectionsFor.supervision + 2;

/** Pools leave the rest of the connections for the application's peaks, the dashboard and deploys. */
export const connectionShare = 0.8;

/**
 * How many more workers this host's pool may add before Postgres, the database or the role runs short of connections.
 * Workers count with all that they may open, and pools split what is left. A pooler has its own limit, and queues.
 */
export async function readConnectionRoom(sql: Sql, poolHostId: string, workers: number): Promise<number> {
  if (await isPooled(sql)) return Number.POSITIVE_INFINITY;
  const { free, pools } = onlyRow(
    await sql<{ free: number; pools: number }[]>`
      with planned as (
        select count(*)::int as pools, ${connectionsPerSupervisor}::int * greatest(1, count(distinct (host, pid)))
          + ${connectionsPerWorker}::int * (${workers}::int
            + coalesce(sum((state ->> 'size')::int) filter (where id <> ${poolHostId}), 0)) as connections
        from weir.pool_hosts where expires_at > now()
      ), sessions as (
        select datname = current_database() as here, usename = session_user as ours, application_name = 'weir' as weirs
        from pg_stat_activity where datname is not null and usename is not null
      ), limits (most, of_database, of_role) as (values
        (current_setting('max_connections')::int, false, false),
        ((select datconnlimit from pg_database where datname = current_database()), true, false),
        ((select rolconnlimit from pg_roles where rolname = session_user), false, true)
      )
      select min(most * ${connectionShare}::float8 - greatest(used.total, used.others + connections)) as free,
        min(pools) as pools
      from limits, planned, lateral (
        select count(*) as total, count(*) filter (where not (here and weirs)) as others
        from sessions where (here or not of_database) and (ours or not of_role)
      ) used
      where most > 0`,
  );
  return Math.ceil(Math.floor(free / connectionsPerWorker) / Math.max(1, pools));
}
