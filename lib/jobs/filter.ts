import type { Fragment } from 'postgres';
import { z } from 'zod';
import { oneOf } from '../config/fields.ts';
import type { Queryable } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import { isoTimes } from '../operations/fields.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { duration } from '../units.ts';
import { nameSchema } from './hints.ts';
import { inputFilter } from './input-filter.ts';
import { jobStates } from './types.ts';

const causeRule = "must be a cause's id, which is 16 hexadecimal digits";

/** The id of a cause of failure. */
export const causeId = z
  .string(causeRule)
  .trim()
  .toLowerCase()
  .regex(/^[0-9a-f]{16}$/, causeRule);

const momentRule =
  "must be how long ago, such as '2h', or a date with its time zone, such as '2030-01-31T09:00:00Z'";

/** A point in time, or so many milliseconds ago. */
const moment = z.union(
  [z.date().min(new Date(0), momentRule).max(new Date('9999-01-01'), momentRule), ...isoTimes, duration],
  momentRule,
);

/** A query string has no lists, so there several names are written as a JSON array. */
function readNames(given: string | string[]): unknown {
  if (typeof given !== 'string') return given;
  try {
    return given.startsWith('["') ? JSON.parse(given) : [given];
  } catch {
    return [given];
  }
}

const names = z
  .array(nameSchema, 'must be a name or a list of names')
  .max(100, 'must hold at most 100 names');

/** What lists and bulk actions pick jobs by. Names match exactly. */
export const filterFields = {
  state: oneOf(jobStates).optional(),
  queue: nameSchema.optional(),
  name: nameSchema.optional(),
  group: nameSchema.optional(),
  tag: nameSchema.optional(),
  cause: causeId.optional(),
  since: moment.optional(),
  until: moment.optional(),
  input: inputFilter.optional(),
  hide: z.preprocess(readNames, names).optional(),
};

/** A checked filter, whose times may still be relative. */
export type GivenFilter = z.output<z.ZodObject<typeof filterFields>>;

/** A filter whose times are fixed, as ISO text. */
export type JobFilter = Omit<GivenFilter, 'since' | 'until'> & { since?: string; until?: string };

/** The database's time, rounded up so that nothing that has happened is later. */
export async function readClock(sql: Queryable): Promise<number> {
  const query = sql<{ now: number }[]>`
    select ceil(extract(epoch from clock_timestamp()) * 1000)::float8 as now`;
  return onlyRow(await query).now;
}

/** Fixes a filter's times, counting those that are relative back from `now`. */
export function fixTimes({ since, until, ...filter }: GivenFilter, now: number): JobFilter {
  const fix = (given?: Date | number) =>
    typeof given === 'number' ? new Date(now - given).toISOString() : given?.toISOString();
  const times = { since: fix(since), until: fix(until) };
  if (times.since && times.until && times.since > times.until) {
    const message = `The filter's since (${times.since}) is after its until (${times.until}). Swap them.`;
    throw new WeirError('invalid', message);
  }
  return { ...filter, ...times };
}

/** A condition on whichever of the columns `queue`, `name`, `group_name` and `tags` the filter names. */
export function matching(sql: Queryable, { queue, name, group, tag, hide }: JobFilter): Fragment {
  return sql`and`.join([
    sql`true`,
    queue !== undefined && sql`queue = ${queue}`,
    name !== undefined && sql`name = ${name}`,
    // The second half lets the partial indexes serve a prepared statement.
    group !== undefined && sql`group_name = ${group} and group_name <> ''`,
    tag !== undefined && sql`tags @> array[${tag}::text]`,
    hide !== undefined && sql`name <> all(${hide}::text[])`,
  ]);
}

/** Whether `time` is within the filter's times. */
export function within(sql: Queryable, time: Fragment, { since, until }: JobFilter): Fragment {
  return sql`and`.join([
    sql`true`,
    since !== undefined && sql`${time} >= ${since}::text::timestamptz`,
    until !== undefined && sql`${time} < ${until}::text::timestamptz`,
  ]);
}
