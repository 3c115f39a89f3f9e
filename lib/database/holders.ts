import type { Queryable } from '../db/connect.ts';
import type { Holder } from './types.ts';

/** A slot always trails a little; only one that is this many transactions behind is holding anything up. */
const slotSlack = 10_000;

/** What keeps this database's dead rows or locks, the oldest first: some of known age, then some of unknown. */
export async function readHolders(
  sql: Queryable,
  limit: number,
): Promise<(Holder & { query: string | null })[]> {
  // Postgres stamps sessions by the real clock, which a test database's now() may have left behind.
  const ageOf = (column: string) =>
    sql`greatest(0, round(1000 * date_part('epoch', pg_catalog.clock_timestamp() - ${sql(column)})))`;
  return sql`
    with holders as materialized (
      select 'session' as type, pid::text as id, nullif(application_name, '') as application, usename::text as "user",
        host(client_addr) as address, state, case when xact_start is not null then ${ageOf('xact_start')} end as age_ms,
        case when age(backend_xid) > age(backend_xmin) then backend_xid else coalesce(backend_xmin, backend_xid) end
          as horizon,
        case when state is not null then left(query, 500) end as query
      from pg_stat_activity
      -- A standby's feedback comes through a session with no database. A vacuum holds back no other.
      where (datname = current_database() or (datname is null and backend_xmin is not null)) and usename is not null
        and pid <> pg_backend_pid() and pid not in (select pid from pg_stat_progress_vacuum) and leader_pid is null
        and (xact_start is not null or backend_xmin is not null or backend_xid is not null)
      union all
      select 'prepared', gid, null, owner, null, null, ${ageOf('prepared')}, transaction, null
      from pg_prepared_xacts where database = current_database()
      union all
      select 'slot', slot_name, null, null, null, null, null, xmin, null
      from pg_replication_slots where age(xmin) > ${slotSlack})
    (select * from holders where age_ms is not null order by age_ms desc limit ${limit})
    union all
    (select * from holders where age_ms is null order by age(horizon) desc limit ${limit})`;
}
