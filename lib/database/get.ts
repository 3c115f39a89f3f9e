import { readThresholds } from '../alerts/thresholds.ts';
import { optionsObject } from '../config/validate.ts';
import type { Queryable } from '../db/connect.ts';
import { defineOperation } from '../operations/operation.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { readHolders } from './holders.ts';
import { checkListening } from './listening.ts';
import { readTasks } from './tasks.ts';
import type { DatabaseStatus, ServerStatus, TableStatus } from './types.ts';
import { subjectOfHolder } from './wording.ts';

const shownTransactions = 5;

/** Younger transactions are only queries in passing. */
const notableMs = 1000;

/** The health of Postgres as Weir sees it. */
export const getDatabase = defineOperation({
  name: 'database.get',
  role: 'viewer',
  input: optionsObject({}),
  async run({ sql, actor }): Promise<DatabaseStatus> {
    const thresholds = await readThresholds(sql);
    const [server, tables, holders, tasks, listen, alerted] = await Promise.all([
      readServer(sql),
      readTables(sql),
      readHolders(sql, shownTransactions),
      readTasks(sql, thresholds.of('stalled_task')),
      checkListening(sql),
      // Only the alert pass, which has watched them, knows how long those of unknown age have been there.
      sql<{ id: string }[]>`
        select finding -> 'holder' ->> 'id' as id from weir.alerts
        where resolved_at is null and opened_at is not null and kind = 'old_transaction'`,
    ]);
    const transactions = holders
      .map((holder) => ({
        ...holder,
        query: actor.role === 'admin' ? holder.query : null,
        old:
          holder.ageMs === null
            ? alerted.some(({ id }) => id === holder.id)
            : holder.ageMs >= Math.max(notableMs, thresholds.of('old_transaction', subjectOfHolder(holder))),
      }))
      .filter(({ ageMs }) => ageMs === null || ageMs >= notableMs)
      .sort((a, b) => Number(b.old) - Number(a.old));
    return { ...server, tables, transactions, listen, tasks };
  },
});

/** The server's version, connections and risky settings. It needs none of Weir's tables. */
export async function readServer(sql: Queryable): Promise<ServerStatus> {
  return onlyRow(
    await sql<ServerStatus[]>`
      select split_part(current_setting('server_version'), ' ', 1) as version, current_database() as database,
        (select json_build_object(
            'used', count(*), 'max', current_setting('max_connections')::int,
            'weir', count(*) filter (where application_name = 'weir'))
          from pg_stat_activity where datname is not null and usename is not null) as connections,
        array(
          select name from unnest(array['fsync', 'synchronous_commit', 'autovacuum']) name
          where current_setting(name) = 'off') as switched_off,
        pg_is_in_recovery() as standby`,
  );
}

async function readTables(sql: Queryable): Promise<TableStatus[]> {
  return sql<TableStatus[]>`
    with locked as materialized (select relation from pg_locks where mode = 'AccessExclusiveLock')
    select stat.relname as name, sizes.*, n_live_tup::float8 as live_rows, n_dead_tup::float8 as dead_rows,
      greatest(last_vacuum, last_autovacuum) as vacuumed_at
    from pg_stat_user_tables stat join pg_class on oid = relid, lateral (
      -- Measuring a locked table would wait for the very transaction that this screen is opened to find.
      select coalesce(case when free then pg_total_relation_size(relid) end, relpages * 8192.0)::float8 as bytes,
        coalesce(case when free then pg_indexes_size(relid) end, 0)::float8 as index_bytes
      from (
        select not exists (
          select from locked left join pg_index on indexrelid = relation where relid in (relation, indrelid)) as free
      ) state) sizes
    where schemaname = 'weir' order by bytes desc, name`;
}
