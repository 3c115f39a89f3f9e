import { optionsObject } from '../config/validate.ts';
import type { Queryable } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import { defineOperation } from '../operations/operation.ts';
import { encodeCursor, pageFields } from '../operations/paging.ts';
import { readBacklog } from './backlog.ts';
import { filterFields, fixTimes, type JobFilter, readClock } from './filter.ts';
import { refuseSecretSearch } from './input-filter.ts';
import { type Position, positionSchema, scanJobs } from './scan.ts';
import { locatedJobs, summaryColumns } from './summary.ts';
import { rareTagIds } from './tags.ts';
import type { JobPage, JobState, JobSummary } from './types.ts';

/** With no state in the filter, the states follow each other. */
const stateOrder: JobState[] = ['running', 'waiting', 'scheduled', 'failed', 'completed', 'cancelled'];

/** How many jobs that fail the filter one page may pass over before it ends early. */
const skippedPerPage = 5000;

/** A page of jobs, without their bodies. */
export const listJobs = defineOperation({
  name: 'jobs.list',
  role: 'viewer',
  input: optionsObject({ ...filterFields, ...pageFields(positionSchema) }),
  async run({ sql, actor }, { cursor, limit, ...given }): Promise<JobPage> {
    if (cursor && given.state && cursor.state !== given.state) {
      const message = `This cursor is from a list of ${cursor.state} jobs, not ${given.state} ones. Start again without it.`;
      throw new WeirError('invalid', message);
    }
    refuseSecretSearch(actor, given.input);
    return readBacklog(sql, async (tx) => {
      const filter = fixTimes(given, (given.since ?? given.until) === undefined ? 0 : await readClock(tx));
      const { ids, next, searched } = await findPage(tx, filter, cursor ?? undefined, limit);
      const items = await tx<JobSummary[]>`
        select ${summaryColumns(tx)} from ${locatedJobs(tx, ids)} j
        order by array_position(${ids}::bigint[], j.id)`;
      return {
        items: [...items],
        nextCursor: next ? encodeCursor(next) : null,
        ...(searched && { searched }),
      };
    });
  },
});

/** The ids of a page's jobs, and where the next page starts. Call it inside `readBacklog`. */
export async function findPage(
  sql: Queryable,
  filter: JobFilter,
  cursor: Position | undefined,
  limit: number,
): Promise<{ ids: string[]; next?: Position; searched?: number }> {
  const states = filter.state
    ? [filter.state]
    : stateOrder.slice(cursor ? stateOrder.indexOf(cursor.state) : 0);
  const taggedIds = await rareTagIds(sql, filter.tag);
  const ids: string[] = [];
  let last = cursor;
  let skipped = 0;
  const endEarly = () => ({ ids, next: last, searched: ids.length + skipped });
  for (const state of states) {
    for (let more = filter.cause === undefined || state === 'failed'; more;) {
      // A step allows for twice the misses that each match has cost so far, so a sparse filter takes few queries
      // and a dense one reads little.
      const wanted = limit + 1 - ids.length;
      const misses = Math.ceil((2 * wanted * skipped) / (ids.length + 1));
      const size = wanted + Math.min(misses, skippedPerPage - skipped);
      const after = last?.state === state ? last : undefined;
      const step = await scanJobs(sql, { state, filter, taggedIds, after, size });
      for (const { matches, ...position } of step.candidates) {
        if (matches && ids.length === limit) return { ids, next: last };
        if (!matches && skipped === skippedPerPage) return endEarly();
        if (matches) ids.push(position.id);
        else skipped += 1;
        last = position;
      }
      if (step.outOfTime) return endEarly();
      more = step.more;
    }
  }
  return { ids };
}
