import { z } from 'zod';
import type { Sql } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import { foldCauses } from '../failures/fold.ts';
import { readBacklog } from '../jobs/backlog.ts';
import { countByHandler, sumByState } from '../jobs/counts.ts';
import { filterFields, fixTimes, type GivenFilter, type JobFilter, readClock } from '../jobs/filter.ts';
import { maskInputFilter, refuseSecretSearch } from '../jobs/input-filter.ts';
import { isFinished, type JobVerb } from '../jobs/types.ts';
import { jobActions } from '../jobs/verbs.ts';
import { digits } from '../operations/fields.ts';
import type { Caller } from '../operations/operation.ts';
import { pageFields } from '../operations/paging.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { monotonicMs } from '../workers/clock.ts';
import { createWalk, type Place, type Selection, statesOf } from './walk.ts';

/** A filter for an action, which says `all` if it is meant to be empty. */
export const actionFilterFields = { ...filterFields, all: z.boolean('must be true or false').optional() };

/** See `actionFilterFields`. */
export type ActionFilter = GivenFilter & { all?: boolean };

const cutoffSchema = z.strictObject({
  number: digits,
  at: z.int().min(0).max(1e14),
  total: z.int32().min(0).nullish(),
});

/** The moment that an action is fixed to, and the jobs that were counted then. */
export type Cutoff = z.output<typeof cutoffSchema>;

/** A `Cutoff` as a preview gives it out. */
export const cutoffField = z
  .string("must be a preview's cutoff")
  .transform((text, context) => {
    const { data } = pageFields(cutoffSchema).cursor.safeParse(text);
    if (!data) context.addIssue("must be a preview's cutoff, unchanged");
    return data ?? z.NEVER;
  })
  .optional();

/** The cut-off for this moment. */
export async function takeCutoff(sql: Sql): Promise<Cutoff> {
  const { number } = onlyRow(await sql<{ number: string }[]>`select nextval('weir.numbers') as number`);
  return { number, at: await readClock(sql) };
}

const termsOf = (filter: JobFilter) =>
  Object.entries(filter).filter(([, value]) => value !== undefined && value.length > 0);

/** The filter as anyone may read it. */
export const maskFilter = (filter: JobFilter): JobFilter =>
  filter.input === undefined ? filter : { ...filter, input: maskInputFilter(filter.input) };

/** Checks a filter for an action, and fixes it to a cut-off. */
export function select(
  { actor }: Caller,
  verb: JobVerb,
  { all, ...given }: ActionFilter,
  cutoff: Cutoff,
): Selection & { description: string } {
  const { done, states, advice } = jobActions[verb];
  const filter = fixTimes(given, cutoff.at);
  const terms = termsOf(maskFilter(filter));
  if (terms.length === 0 && !all) {
    const message = `The filter is empty, so no job was ${done}. Give a state, queue, name, group or tag, or say all: true.`;
    throw new WeirError('invalid', message);
  }
  if (filter.cause && filter.state && filter.state !== 'failed') {
    throw new WeirError('invalid', `Only failed jobs have a cause, not ${filter.state} ones. Leave one out.`);
  }
  const chosen = statesOf({ verb, filter });
  const unfit = chosen.find((state) => !states.includes(state));
  if (unfit) throw new WeirError('invalid', `Jobs that are ${unfit} cannot be ${done}. ${advice}`);
  refuseSecretSearch(actor, filter.input);

  const described = terms.map(([field, value]) => `${field} ${value}`).join(', ');
  const description = described ? `jobs with ${described}` : 'all jobs';
  return { verb, filter, cutoff: cutoff.number, description };
}

/** A job that ends after the cut-off was not among the finished ones that were counted. */
export function endingBy({ at }: Cutoff, selection: Selection): Selection {
  const { filter } = selection;
  const until = new Date(at).toISOString();
  if (!statesOf(selection).every(isFinished) || (filter.until && filter.until < until)) return selection;
  return { ...selection, filter: { ...filter, until } };
}

/** Counts a selection from running totals if there are any for it, or else by walking it for up to `budgetMs`. */
export async function countSelection(
  sql: Sql,
  selection: Selection,
  budgetMs: number,
): Promise<{ count: number; exact: boolean }> {
  const { state, queue, name, hide, cause, ...others } = selection.filter;
  if (termsOf(others).length === 0) {
    if (cause === undefined) {
      const counts = await readBacklog(sql, (tx) =>
        countByHandler(tx, { queue, name, hide }, { exact: statesOf(selection).includes('waiting') }),
      );
      const sums = sumByState(counts);
      return { count: statesOf(selection).reduce((sum, each) => sum + sums[each], 0), exact: true };
    }
    if ((queue ?? name ?? hide) === undefined) {
      await foldCauses(sql);
      const [row] = await sql<{ jobs: number }[]>`select jobs::float8 from weir.causes where id = ${cause}`;
      return { count: row?.jobs ?? 0, exact: true };
    }
  }

  const deadline = monotonicMs() + budgetMs;
  const walk = await createWalk(sql, selection);
  let count = 0;
  for (let place: Place | undefined; ;) {
    const { ids, next } = await walk(place);
    count += ids.length;
    if (!next || (next.after && monotonicMs() > deadline)) return { count, exact: !next };
    place = next;
  }
}
