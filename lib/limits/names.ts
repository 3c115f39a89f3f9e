import type { Fragment } from 'postgres';
import type { Queryable } from '../db/connect.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { scopeColumn, settingsCovering } from './sql.ts';
import { isPattern } from './status.ts';
import type { Scope } from './types.ts';

/** All that differs between queues and groups. */
export interface ScopeReader<Status> {
  scope: Scope;
  /**
   * Queries of one column: names to list besides those with settings or running jobs. They may leave out what `query`
   * cannot want; without one they are asked for a single name.
   */
  alsoListed(sql: Queryable, query?: NameQuery): Fragment[];
  /** A subquery: `name` and `waiting`, for at least the names with the most waiting jobs. */
  backlogs(sql: Queryable, query: NameQuery): Fragment;
  /** Likewise, where `name` may be found though it is not listed. */
  alsoKnown(sql: Queryable, name: string): Fragment[];
  statuses(sql: Queryable, names: string[]): Promise<Status[]>;
}

/** Which names to find. */
export interface NameQuery {
  /** Any part of the name, in any case. */
  search?: string;
  after?: string;
  limit: number;
}

/** The names in use, patterns among them, in byte order. */
export async function findNames(
  sql: Queryable,
  reader: ScopeReader<unknown>,
  query: NameQuery,
): Promise<string[]> {
  const { search, after = '', limit } = query;
  const found = containing(sql, search);
  const firstOf = (source: Fragment) => sql`(
    select distinct name collate "C" as name from (${source}) source (name)
    where name collate "C" > ${after} and ${found} order by 1 limit ${limit})`;
  const rows = await sql<{ name: string }[]>`
    ${sql`union`.join(listed(sql, reader, query).map(firstOf))} order by 1 limit ${limit}`;
  return rows.map((row) => row.name);
}

/** The names with the most cost in use, then those with the most waiting jobs. */
export async function findBusiest(
  sql: Queryable,
  reader: ScopeReader<unknown>,
  { search, limit }: Pick<NameQuery, 'search' | 'limit'>,
): Promise<string[]> {
  const column = scopeColumn(sql, reader.scope);
  const found = sql`name <> '' and ${containing(sql, search)}`;
  const rows = await sql<{ name: string }[]>`
    select name from (
      select * from (select ${column} as name, cost, 0 as waiting from weir.running) running where ${found}
      union all
      select name, null, waiting from ${reader.backlogs(sql, { search, limit })} backlog where ${found}
    ) work group by name having count(cost) > 0 or sum(waiting) > 0
    order by sum(cost) desc nulls last, sum(waiting) desc, name limit ${limit}`;
  return rows.map((row) => row.name);
}

/** Whether a row's `name` has this text in it, in any case. */
export const containing = (sql: Queryable, search?: string): Fragment =>
  search ? sql`strpos(lower(name collate "default"), lower(${search})) > 0` : sql`true`;

/** Whether a name has settings, or has or had jobs. */
export async function isKnown(sql: Queryable, reader: ScopeReader<unknown>, name: string): Promise<boolean> {
  const covering = settingsCovering(sql, reader.scope, sql`${name}::text`);
  const tests = [...listed(sql, reader), ...reader.alsoKnown(sql, name)].map(
    (source) => sql`exists (select from (${source}) source (name) where name = ${name} and name <> '')`,
  );
  tests.unshift(
    sql`exists (select from ${covering} s ${isPattern(name) ? sql`where s.name = ${name}` : sql``})`,
  );
  return onlyRow(await sql<{ known: boolean }[]>`select ${sql`or`.join(tests)} as known`).known;
}

function listed(sql: Queryable, reader: ScopeReader<unknown>, query?: NameQuery): Fragment[] {
  const column = scopeColumn(sql, reader.scope);
  return [
    // A row outlives its pause or override, to keep its version; that alone does not list the name.
    sql`
      select name from weir.settings where scope = ${reader.scope} and (
        version = 0 or defaults <> '{}' or (paused and coalesce(paused_until > now(), true))
        or (override <> '{}' and coalesce(override_until > now(), true)))`,
    sql`select ${column} from weir.running`,
    ...reader.alsoListed(sql, query),
  ];
}
