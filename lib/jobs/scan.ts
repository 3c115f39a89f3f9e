import type { Fragment } from 'postgres';
import { z } from 'zod';
import type { Queryable } from '../db/connect.ts';
import { digits } from '../operations/fields.ts';
import { earlyJobs } from './backlog.ts';
import { type JobFilter, matching, within } from './filter.ts';
import { inputMatches } from './input-filter.ts';
import { candidates, direction } from './scan-candidates.ts';
import { type JobState, jobStates } from './types.ts';

/** A job's place in its state's order. `rank` is a ticket or a time in microseconds. */
export const positionSchema = z.strictObject({
  state: z.enum(jobStates),
  /** Set while waiting jobs are read lane by lane. */
  lane: z.guid().nullable(),
  rank: digits,
  id: digits,
});

/** See `positionSchema`. */
export type Position = z.output<typeof positionSchema>;

/** One bounded step through a state's jobs. */
export interface Scan {
  state: JobState;
  filter: JobFilter;
  /** From `rareTagIds`. */
  taggedIds: string[] | undefined;
  after: Position | undefined;
  size: number;
}

/** Searching an input means parsing it, so a step that has taken this long ends at the next large one. */
const inputSearchMs = 40;
const largeInputBytes = 1000;

/** A job that a step looked at. */
export type Candidate = Position & { matches: boolean };

/**
 * Up to `size` further candidates from the state's own table. Those that fail a part of the filter that no index
 * covers come back too, so that the caller can move past them.
 */
export async function scanJobs(
  sql: Queryable,
  scan: Scan,
): Promise<{ candidates: Candidate[]; more: boolean; outOfTime: boolean }> {
  const { state } = scan;
  const early = state === 'waiting' ? sql`id in (select job_id from ${earlyJobs(sql)} early)` : sql`false`;
  const order = sql`order by lane, rank ${direction(sql, state)}, id ${direction(sql, state)}`;
  const rows = await sql<(Position & { matches: boolean | null })[]>`
    select ${state}::text as state, lane, rank, id, ${unindexedCheck(sql, scan)} and not ${early} as matches
    from (
      select *, row_number() over (${order}) as place from (${await candidates(sql, scan)}) c (lane, rank, id)
    ) c ${order}`;
  const unread = rows.findIndex((row) => row.matches === null);
  const outOfTime = unread >= 0;
  return {
    candidates: (outOfTime ? rows.slice(0, unread) : rows) as Candidate[],
    more: outOfTime || rows.length === scan.size,
    outOfTime,
  };
}

/** Whether the candidate `c` passes what only its body can tell; null if there was no time to look. */
function unindexedCheck(sql: Queryable, { state, filter }: Scan): Fragment {
  const { queue, name, group, tag, hide, cause, since, until, input } = filter;
  const timed = state === 'waiting' && (since ?? until) !== undefined;
  const narrowed =
    (cause ?? group) !== undefined && (queue ?? name ?? hide ?? (cause && group)) !== undefined;
  if (!timed && !narrowed && (tag ?? input) === undefined) return sql`true`;

  const passes = sql`(${matching(sql, filter)} and ${timed ? within(sql, sql`ready_at`, filter) : sql`true`}) is true`;
  if (input === undefined) return sql`exists (select from weir.jobs where id = c.id and ${passes} offset 0)`;
  return sql`(
    select case
      when not ${passes} then false
      when c.place = 1 or pg_column_size(input) < ${largeInputBytes}
        or clock_timestamp() < statement_timestamp() + ${inputSearchMs} * interval '1 millisecond'
        then (${inputMatches(sql, input)}) is true
    end from weir.jobs where id = c.id)`;
}
