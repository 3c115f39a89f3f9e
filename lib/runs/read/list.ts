import type { Fragment } from 'postgres';
import type { Queryable } from '../../db/connect.ts';
import type { Page } from '../../jobs/types.ts';
import { pageOf } from '../../operations/paging.ts';
import { type RunKind, type RunStatus, runEndings, runStatuses } from '../types.ts';
import { explained, type SummaryRow, summaryColumns } from './summary.ts';
import type { NearestRuns, RunCounts, RunDefinition, RunFilter, RunSummary } from './types.ts';

/** Counting reads an index entry for each run, so it stops here. */
const countCap = 10_000;

/** How many of each status, newest first, are weighed for being near a limit. */
const weighedPerStatus = 1000;

const unfinishedStatuses = runStatuses.filter(
  (status) => !(runEndings as readonly string[]).includes(status),
);

interface Scope {
  kind: RunKind;
  name?: string;
  before?: string;
}

const largestId = '9223372036854775807';

/**
 * A subquery: the newest ids of the status `wanted`, from one range of one index. Told `status = wanted`, the
 * planner would walk the primary key instead, past millions of runs, in the hope of finding some soon.
 */
function ofStatus(sql: Queryable, { kind, name, before = largestId }: Scope, limit: number): Fragment {
  return sql`(
    select id from weir.runs
    where ${name === undefined ? sql`kind = ${kind}` : sql`name = ${name}`}
      and status >= wanted and (status, id) < (wanted, ${before}::bigint)
    order by status desc, id desc limit ${limit}
  )`;
}

function newest(sql: Queryable, scope: Scope, statuses: readonly RunStatus[], limit: number): Fragment {
  return sql`
    select id from unnest(${statuses as string[]}::text[]) wanted, lateral ${ofStatus(sql, scope, limit)} found`;
}

/** A page of runs, newest first. */
export async function listRuns(
  sql: Queryable,
  kind: RunKind,
  { status, name, parentId }: RunFilter,
  before: string | undefined,
  limit: number,
): Promise<Page<RunSummary>> {
  const statuses = status ? [status] : runStatuses;

  const ids =
    parentId === undefined
      ? newest(sql, { kind, name, before }, statuses, limit + 1)
      : sql`
          select id from (select id, kind, name, status from weir.runs where parent_id = ${parentId} offset 0) child
          where kind = ${kind} and status = any (${statuses as string[]}::text[]) and id < ${before ?? largestId}
            and ${name === undefined ? sql`true` : sql`name = ${name}`}`;
  const rows = await sql<SummaryRow[]>`
    select ${summaryColumns(sql)} from weir.runs run
    where id = any (array(${ids} order by id desc limit ${limit + 1})) order by id desc`;
  const { items, nextCursor } = pageOf(rows, limit, ({ id }) => ({ run: id }));
  // A name may be of the other kind. Passing over those in the index would read every one of them.
  const ofKind = items.filter((row) => row.kind === kind);
  return { items: ofKind.map(explained), nextCursor: ofKind.length > 0 ? nextCursor : null };
}

/** A page of the runs of either kind that a run has started, oldest first. */
export async function listChildren(
  sql: Queryable,
  id: string,
  after: string | undefined,
  limit: number,
): Promise<Page<RunSummary>> {
  const rows = await sql<SummaryRow[]>`
    select ${summaryColumns(sql)} from weir.runs run
    where id = any (array(
      select id from (select id from weir.runs where parent_id = ${id} offset 0) child
      where id > ${after ?? '0'} order by id limit ${limit + 1}
    ))
    order by id`;
  return pageOf(rows.map(explained), limit, (child) => ({ child: child.id }));
}

/** How many runs have each of these statuses. */
export async function countRuns(
  sql: Queryable,
  kind: RunKind,
  name?: string,
  statuses: readonly RunStatus[] = runStatuses,
): Promise<RunCounts> {
  const rows = await sql<{ status: RunStatus; runs: number }[]>`
    select wanted as status, (select count(*)::integer from ${ofStatus(sql, { kind, name }, countCap)} run) as runs
    from unnest(${statuses as string[]}::text[]) wanted`;
  const counts = Object.fromEntries(rows.map(({ status, runs }) => [status, runs])) as RunCounts['counts'];
  return { counts, cap: countCap };
}

/** Runs that their own limits hold, then those that have used most of one. */
export async function nearestRuns(sql: Queryable, kind: RunKind, limit: number): Promise<NearestRuns> {
  const candidates = newest(sql, { kind }, unfinishedStatuses, weighedPerStatus);
  const [rows, { counts }] = await Promise.all([
    sql<SummaryRow[]>`
      select ${summaryColumns(sql)} from (
        select * from weir.runs
        where id = any (array(${candidates})) and outline_id is not null
          and (hold is null or hold ->> 'ownerId' = id::text)
        order by hold is null, case when hold is null then greatest(
          transitions::float8 / nullif(max_transitions, 0), for_each_items::float8 / nullif(max_for_each_items, 0),
          state_bytes::float8 / nullif(max_state_bytes, 0), cost_units::float8 / nullif(max_cost_units, 0),
          started_workflows::float8 / nullif(max_started_workflows, 0)
        ) end desc nulls last, id desc
        limit ${limit}
      ) run`,
    countRuns(sql, kind, undefined, unfinishedStatuses),
  ]);
  const figures = Object.values(counts);
  return {
    items: rows.map(explained),
    unfinished: figures.reduce((sum, runs) => sum + runs, 0),
    capped: figures.includes(countCap),
  };
}

/** The newest definition of each name. */
export async function listDefinitions(sql: Queryable, kind: RunKind): Promise<RunDefinition[]> {
  const rows = await sql<RunDefinition[]>`
    select name, loaded_at, outline
    from (select distinct on (name) * from weir.outlines order by name desc, loaded_at desc) newest
    where outline ->> 'kind' = ${kind} order by name`;
  return [...rows];
}
