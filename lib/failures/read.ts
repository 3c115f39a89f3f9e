import type { Fragment } from 'postgres';
import type { Queryable } from '../db/connect.ts';
import { type JobFilter, matching } from '../jobs/filter.ts';
import type { Frame } from '../metrics/frame.ts';
import type { Cause, CauseOrder } from './types.ts';

/** The columns of a `Cause`. */
export function causeColumns(sql: Queryable): Fragment {
  return sql`id, name, queue, message, jobs::float8, first_seen_at, last_seen_at, first_release, last_release`;
}

/** Which causes to read. `after` is the `rank` and the id of the last one read before. */
export interface CauseQuery extends Pick<JobFilter, 'queue' | 'name' | 'hide'> {
  sort: CauseOrder;
  limit: number;
  /** Part of the message or of the handler's name, in any case. */
  search?: string;
  after?: [rank: string, id: string] | null;
}

/** Causes that have failed jobs, each with its `rank` in the order. */
export async function readCauses(
  sql: Queryable,
  { sort, limit, search, after, ...filter }: CauseQuery,
): Promise<(Cause & { rank: string })[]> {
  const key = sort === 'most' ? sql`causes.jobs` : sql`last_seen_at`;
  const rank = sort === 'most' ? key : sql`(extract(epoch from last_seen_at) * 1000000)::bigint`;
  const keyAt = (value: string) =>
    sort === 'most'
      ? sql`${value}::bigint`
      : sql`timestamptz 'epoch' + ${`${value} microseconds`}::text::interval`;
  return sql<(Cause & { rank: string })[]>`
    select ${causeColumns(sql)}, ${rank} as rank from weir.causes
    where ${sql`and`.join([
      sql`jobs > 0`,
      matching(sql, filter),
      search ? sql`strpos(lower((name || ' ' || message) collate "default"), lower(${search})) > 0` : false,
      after ? sql`(${key}, id) < (${keyAt(after[0])}, ${after[1]})` : false,
    ])}
    order by ${key} desc, id desc limit ${limit}`;
}

/** For each cause, its failures in each of `parts` equal parts of the frame. */
export async function readTrends(
  sql: Queryable,
  ids: string[],
  { since, step, width, starts }: Frame,
  parts: number,
): Promise<Map<string, number[]>> {
  const rows = await sql<{ cause: string; part: number; failures: number }[]>`
    select cause, part, failures from unnest(${ids}::text[]) as given (cause), lateral (
      select floor((date_part('epoch', bucket) - ${since}::float8) / ${(width * starts.length) / parts}::float8) as part,
        sum(failures)::float8 as failures
      from weir.cause_buckets
      where cause = given.cause and step = ${step} and bucket >= to_timestamp(${since}) group by 1) summed
    where part < ${parts}`;
  const trends = new Map(ids.map((id) => [id, Array<number>(parts).fill(0)]));
  for (const { cause, part, failures } of rows) (trends.get(cause) as number[])[part] = failures;
  return trends;
}
