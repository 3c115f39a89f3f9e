import type { Fragment } from 'postgres';
import { z } from 'zod';
import { optionsObject } from '../config/validate.ts';
import type { Queryable } from '../db/connect.ts';
import { maskSecrets } from '../jobs/mask.ts';
import type { Page } from '../jobs/types.ts';
import { digits, isoTimes, typedText } from '../operations/fields.ts';
import { defineOperation } from '../operations/operation.ts';
import { encodeCursor, pageFields, pageOf } from '../operations/paging.ts';
import { inSnapshot } from '../operations/snapshot.ts';
import { duration } from '../units.ts';
import type { AuditEntry, AuditFacets } from './types.ts';

/** Text is looked for in this many entries for each page, however few of them match. */
const searchedPerPage = 5000;
const mostFacets = 200;

const momentRule =
  "must be a duration ago such as '24h', or a date with its time zone such as '2030-01-31T09:00:00Z'";

/** A time, or milliseconds before now by the database's clock. */
const moment = z.union([z.date(), ...isoTimes, duration], momentRule);

const exact = typedText(1000).optional();

/** Entries are listed by time, as every index has them. If the entry has been pruned, so have all before it. */
function earlierThan(sql: Queryable, entry: string): Fragment {
  const at = sql`(select at from weir.audit where id = ${entry})`;
  return sql`at <= ${at} and (at < ${at} or id < ${entry})`;
}

/** The audit log, newest first. */
export const listAudit = defineOperation({
  name: 'audit.list',
  role: 'viewer',
  input: optionsObject({
    actor: exact,
    kind: exact,
    // A name may begin or end with a space.
    target: z
      .string('must be text')
      .refine((text) => exact.safeParse(text).success, 'must be a name or an id')
      .optional(),
    action: exact,
    search: typedText(200).optional(),
    since: moment.optional(),
    until: moment.optional(),
    ...pageFields(z.strictObject({ entry: digits })),
  }),
  async run({ sql, actor }, { cursor, limit, search, since, until, ...fields }): Promise<Page<AuditEntry>> {
    const instant = (at: Date | number) =>
      at instanceof Date ? sql`${at}` : sql`now() - ${at}::float8 * interval '1 millisecond'`;
    const conditions = [
      sql`true`,
      ...Object.entries(fields).flatMap(([column, value]) => (value ? [sql`${sql(column)} = ${value}`] : [])),
      ...(since === undefined ? [] : [sql`at >= ${instant(since)}`]),
      ...(until === undefined ? [] : [sql`at < ${instant(until)}`]),
      ...(cursor ? [earlierThan(sql, cursor.entry)] : []),
    ];
    // The last entry searched comes back even if it does not match, to say where the next page starts.
    const rows = await inSnapshot(
      sql,
      (tx) => tx<(AuditEntry & { matches: boolean; last: boolean })[]>`
      select * from (
        select id, at, actor, role, action, kind, target, summary, before, after,
          ${search ? sql`strpos(lower(summary || ' ' || actor), lower(${search})) > 0` : sql`true`} as matches,
          row_number() over (order by at desc, id desc) = ${searchedPerPage} as last
        from weir.audit where ${sql`and`.join(conditions)} order by at desc, id desc limit ${searchedPerPage}
      ) searched where matches or last order by at desc, id desc limit ${limit + 1}`,
    );

    const shown = (value: object | null) =>
      actor.role === 'admin' ? value : (maskSecrets(value) as typeof value);
    const entries = rows.flatMap(({ matches, last, ...entry }) =>
      matches ? [{ ...entry, before: shown(entry.before), after: shown(entry.after) }] : [],
    );
    const page = pageOf(entries, limit, ({ id }) => ({ entry: id }));
    const end = rows.find((row) => row.last);
    return { ...page, nextCursor: page.nextCursor ?? (end ? encodeCursor({ entry: end.id }) : null) };
  },
});

/** Who has changed things, and what kinds of thing: the values worth filtering the log by. */
export const listAuditFacets = defineOperation({
  name: 'audit.facets',
  role: 'viewer',
  input: optionsObject({}),
  async run({ sql }): Promise<AuditFacets> {
    // Each value costs one probe of an index, however many entries have it.
    const distinct = (name: string) => sql`array(
      with recursive found (value) as (
        select min(${sql(name)}) from weir.audit
        union all
        select (select min(${sql(name)}) from weir.audit where ${sql(name)} > value) from found where value is not null
      )
      select value from found where value is not null limit ${mostFacets})`;
    const [facets] = await sql<
      [AuditFacets]
    >`select ${distinct('actor')} as actors, ${distinct('kind')} as kinds`;
    return facets;
  },
});
