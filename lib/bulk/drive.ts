import { recordChange } from '../audit/record.ts';
import { type Sql, underAdmissionLock } from '../db/connect.ts';
import type { JobVerb } from '../jobs/types.ts';
import { applyAction, jobActions } from '../jobs/verbs.ts';
import type { OperationContext, Role } from '../operations/operation.ts';
import { type BulkRequest, ending, readBulkAction, recordBulkAction } from './records.ts';
import { maskFilter } from './select.ts';
import type { BulkAction } from './types.ts';
import { createWalk, type Place, type Selection, statesOf, type Walk } from './walk.ts';

/** A job can slip from a state not yet visited into one already done, so several states are swept again. */
const mostSweeps = 3;

interface Row extends BulkAction, Selection {
  version: number;
  sample: number | null;
  auditId: string | null;
  role: Role;
  operation: string;
  /** `countBefore` is the count as this sweep began. */
  place: { at?: Place; sweep: number; countBefore: number } | null;
}

type Batch = Awaited<ReturnType<Walk>>;

/** Applies a batch, if nobody has moved the action on or stopped it. Its one audit entry keeps count. */
async function commitBatch(sql: Sql, row: Row, { ids, next }: Batch): Promise<Row | undefined> {
  const { verb, filter, count, auditId } = row;
  const states = statesOf(row);
  const { sweep, countBefore } = row.place ?? { sweep: 1, countBefore: 0 };
  const again = states.length > 1 && sweep < mostSweeps && count + ids.length > countBefore;
  const place = next
    ? { at: next, sweep, countBefore }
    : again && { sweep: sweep + 1, countBefore: count + ids.length };

  // A retried job takes a new ticket, so one that fails again at once is not retried twice.
  const number = verb === 'retry' ? sql`ticket` : sql`id`;
  const stillApplies = sql`state = any(${states}::text[]) and ${number} < ${row.cutoff}`;
  const change = ids.length > 0 ? applyAction(sql, verb, ids, stillApplies) : sql`select 0 as count`;
  const after = sql`jsonb_build_object('count', count + ${count})`;
  const context = { sql, actor: { name: row.actor, role: row.role }, action: row.operation };
  const entry = auditId
    ? sql`update weir.audit set after = ${after} from changed where id = ${auditId} and count > 0 returning id`
    : recordChange(sql, context, {
        kind: 'job',
        target: null,
        summary: `${row.description} ${jobActions[verb].done}`,
        before: { filter: maskFilter(filter), states },
        after: null,
        afterSql: after,
        source: sql`from changed where count > 0`,
      });
  const [moved] = await underAdmissionLock(
    sql,
    sql<Row[]>`
      with unmoved as materialized (
        select from weir.bulk_actions where id = ${row.id} and version = ${row.version} and status = 'running'
        for update
      ), changed as materialized (${change} from unmoved), entry as (${entry})
      update weir.bulk_actions action set
        version = version + 1, updated_at = now(), error = null, count = action.count + changed.count,
        audit_id = coalesce(audit_id, (select id from entry)),
        ${place ? sql`place = ${JSON.stringify(place)}::text::jsonb` : ending(sql, 'completed')}
      from changed where id = ${row.id} returning action.*`,
  );
  return moved;
}

/** Carries an action on a batch at a time, until it ends or another process overtakes this one. */
async function* batchesOf(sql: Sql, id: string): AsyncGenerator<BulkAction> {
  try {
    const found = await sql<Row[]>`select * from weir.bulk_actions where id = ${id} and status = 'running'`;
    let row: Row | undefined = found[0];
    if (!row) return;
    const walk = await createWalk(sql, row);
    let ahead: Promise<Batch> | undefined;
    while (row?.status === 'running') {
      const left: number | undefined = row.sample === null ? undefined : row.sample - row.count;
      const batch: Batch = left === 0 ? { ids: [], next: null } : await (ahead ?? walk(row.place?.at, left));
      // The next batch is found while this one is applied. If it is never awaited, its failure does not matter.
      ahead = left === undefined && batch.next?.after ? walk(batch.next) : undefined;
      ahead?.catch(() => {});
      row = await commitBatch(sql, row, batch);
      if (row) yield row;
    }
  } catch (error) {
    await sql`
      update weir.bulk_actions set error = ${String((error as Error).message).slice(0, 300)}, updated_at = now()
      where id = ${id} and status = 'running'`.catch(() => {});
    throw error;
  }
}

/** Records an action and sees it to its end. If this process dies first, another carries on. */
export async function runBulkAction(
  context: OperationContext,
  verb: JobVerb,
  request: BulkRequest,
  onProgress?: (action: BulkAction) => void,
): Promise<BulkAction> {
  let action = await recordBulkAction(context, verb, request);
  while (action.status === 'running') {
    onProgress?.(action);
    for await (const progress of batchesOf(context.sql, action.id)) onProgress?.(progress);
    action = await readBulkAction(context.sql, action.id);
  }
  return action;
}

/** Records an action and begins on it without waiting. */
export async function startBulkAction(
  context: OperationContext,
  verb: JobVerb,
  request: BulkRequest,
): Promise<BulkAction> {
  const action = await recordBulkAction(context, verb, request);
  const drive = async () => {
    for await (const _ of batchesOf(context.sql, action.id));
  };
  // The failure is on the action's row, and maintenance takes it up from there.
  drive().catch(() => {});
  return action;
}

/** Makes a maintenance pass that does one batch of an action that nobody is carrying on. */
export function bulkResumer(): (sql: Sql) => Promise<boolean> {
  let adopted: AsyncGenerator<BulkAction> | undefined;
  return async (sql) => {
    if (!adopted) {
      const [abandoned] = await sql<{ id: string }[]>`
        select id from weir.bulk_actions where status = 'running' and updated_at < now() - interval '3 seconds'
        order by updated_at limit 1`;
      if (!abandoned) return false;
      adopted = batchesOf(sql, abandoned.id);
    }
    if ((await adopted.next()).done) adopted = undefined;
    return true;
  };
}
