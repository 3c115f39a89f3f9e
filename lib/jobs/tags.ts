import type { Queryable } from '../db/connect.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { matching } from './filter.ts';

const rareTagJobs = 2000;
const sampledJobs = 10_000;

/**
 * The jobs that carry a tag, if they are few; a common tag is quicker found by walking a state's order. Call it
 * inside `inSnapshot`.
 */
export async function rareTagIds(tx: Queryable, tag: string | undefined): Promise<string[] | undefined> {
  if (tag === undefined) return undefined;
  // The index gathers all of a tag's jobs before it gives any, so samples are asked first: the latest jobs, and a
  // hundred pages of a table so large that a tag on a tenth of them cannot be rare.
  const { common } = onlyRow(
    await tx<{ common: boolean }[]>`
      with size as (select pg_relation_size('weir.jobs') / current_setting('block_size')::int as pages)
      select (select pages > ${10 * rareTagJobs} from size) and (
        select count(distinct (ctid::text::point)[0]) >= 15 from weir.jobs
        tablesample system ((select 10000.0 / greatest(pages, 100) from size)) repeatable (0)
        where ${matching(tx, { tag })}
      ) or (
        select count(*) > ${rareTagJobs} from (select tags from weir.jobs order by id desc limit ${sampledJobs}) j
        where ${matching(tx, { tag })}
      ) as common`,
  );
  if (common) return undefined;

  // Left to itself, the planner may read the whole table in the hope of reaching the limit early.
  const [, rows] = await tx.batch([
    tx`select set_config('enable_bitmapscan', 'on', true), set_config('enable_seqscan', 'off', true)`,
    tx<{ id: string }[]>`select id from weir.jobs where ${matching(tx, { tag })} limit ${rareTagJobs + 1}`,
    tx`select set_config('enable_bitmapscan', 'off', true), set_config('enable_seqscan', 'on', true)`,
  ]);
  return rows.length > rareTagJobs ? undefined : rows.map((row) => row.id);
}
