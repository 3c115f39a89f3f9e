import { createHash } from 'node:crypto';
import type { Fragment } from 'postgres';
import type { Queryable } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import type { JobVerb } from '../jobs/types.ts';
import type { OperationContext } from '../operations/operation.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { type ActionFilter, type Cutoff, countSelection, endingBy, select, takeCutoff } from './select.ts';
import type { BulkAction } from './types.ts';

/** The columns of a `BulkAction`. */
export function bulkColumns(sql: Queryable): Fragment {
  return sql`id, verb, description, status, count, total, actor, error, created_at, finished_at`;
}

/** One bulk action as it stands. */
export async function readBulkAction(sql: Queryable, id: string): Promise<BulkAction> {
  const [action] = await sql<
    BulkAction[]
  >`select ${bulkColumns(sql)} from weir.bulk_actions where id = ${id}`;
  if (!action) throw new WeirError('not_found', `There is no bulk action ${id}. They are kept for 31 days.`);
  return action;
}

/** What someone asks to be done. */
export interface BulkRequest {
  filter: ActionFilter;
  /** Only this many of the jobs. */
  sample?: number;
  cutoff?: Cutoff;
}

/** A cause's id tells a reader nothing, so its handler and message stand in for it. */
async function describe(sql: Queryable, { filter, description }: ReturnType<typeof select>): Promise<string> {
  if (filter.cause === undefined) return description;
  const [cause] = await sql<{ words: string }[]>`
    select name || ': ' || left(message, 60) as words from weir.causes where id = ${filter.cause}`;
  return cause ? description.replace(`cause ${filter.cause}`, () => `cause “${cause.words}”`) : description;
}

const countingMs = 200;

/** Starts the keys that hold only while their action runs. */
const passingKey = 'running:';

/**
 * Records an action, or gives the one that this request repeats. With a cut-off, a repeat is the same request at
 * any later time. Without, it is a retry asked for again while it runs, which would run some jobs twice.
 */
export async function recordBulkAction(
  context: OperationContext,
  verb: JobVerb,
  request: BulkRequest,
): Promise<BulkAction> {
  const { sql, actor, action } = context;
  const cutoff = request.cutoff ?? (await takeCutoff(sql));
  const selection = select(context, verb, request.filter, cutoff);
  const hash = createHash('sha256')
    .update(JSON.stringify([verb, request.filter, request.sample, request.cutoff]))
    .digest('base64url');
  const key = request.cutoff ? hash : verb === 'retry' ? passingKey + hash : null;

  const counted = request.cutoff ? undefined : await countSelection(sql, selection, countingMs);
  const matched = counted?.exact ? counted.count : (cutoff.total ?? null);
  const total = request.sample ? Math.min(request.sample, matched ?? request.sample) : matched;
  const { filter } = endingBy(cutoff, selection);
  const description = await describe(sql, selection);
  return onlyRow(
    await sql<BulkAction[]>`
      insert into weir.bulk_actions (verb, filter, cutoff, sample, total, key, actor, role, operation, description)
      values (${verb}, ${JSON.stringify(filter)}::text::jsonb, least(${cutoff.number}::bigint, nextval('weir.numbers')),
        ${request.sample ?? null}, ${total}, ${key}, ${actor.name}, ${actor.role}, ${action},
        ${request.sample ? `a sample of ${description}` : description})
      on conflict (key) where key is not null do update set key = excluded.key
      returning ${bulkColumns(sql)}`,
  );
}

/** The assignments that end an action. */
export function ending(sql: Queryable, status: 'completed' | 'stopped'): Fragment {
  return sql`
    status = ${status}, finished_at = now(), key = case when not starts_with(key, ${passingKey}) then key end`;
}
