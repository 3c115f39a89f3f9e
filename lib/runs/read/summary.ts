import type { Fragment } from 'postgres';
import type { Queryable } from '../../db/connect.ts';
import { WeirError } from '../../errors.ts';
import { maskSecrets } from '../../jobs/mask.ts';
import { typedId } from '../../operations/fields.ts';
import { type Actor, hasRole } from '../../operations/operation.ts';
import { describeHold, leastLimit } from '../budget.ts';
import type { Hold, RunKind } from '../types.ts';
import type { RunSummary } from './types.ts';

/** A run's id. */
export const runId = typedId("a run's");

/** The error for an id that names no run of this kind. */
export function noSuchRun(kind: RunKind, id: string): WeirError {
  return new WeirError(
    'not_found',
    `There is no ${kind} run ${id}. It may have been pruned after it finished.`,
  );
}

/** The number of a run's latest transition. Throws if there is no such run. */
export async function latestSeq(sql: Queryable, kind: RunKind, id: string): Promise<number> {
  const [run] = await sql<{ seq: number }[]>`
    select coalesce((position ->> 'last')::integer, 0) as seq from weir.runs where id = ${id} and kind = ${kind}`;
  if (!run) throw noSuchRun(kind, id);
  return run.seq;
}

/** Throws unless the run has this transition. */
export async function requireTransition(
  sql: Queryable,
  kind: RunKind,
  id: string,
  seq: number,
): Promise<void> {
  const latest = await latestSeq(sql, kind, id);
  if (seq > latest)
    throw new WeirError('not_found', `Run ${id} has no transition ${seq}. Its latest is ${latest}.`);
}

/** JSON as this actor may see it: only admins see secrets. */
export function shownTo<Value>(actor: Actor, value: Value): Value {
  return hasRole(actor.role, 'admin') ? value : (maskSecrets(value) as Value);
}

/** A summary as the database gives it. */
export type SummaryRow = Omit<RunSummary, 'hold'> & { hold: Hold | null };

/** The columns of a `SummaryRow`, from `weir.runs` named `run`. */
export function summaryColumns(sql: Queryable): Fragment {
  return sql`
    run.id, run.kind, run.name, run.status, run.step, run.parent_id, run.root_id, run.ending,
    run.status in ('running', 'waiting') and (run.missing is not null or run.outline_id is null and (
      select true from weir.outlines where name = run.name and outline ->> 'kind' = run.kind limit 1
    ) is null) as stuck,
    json_build_object(
      'transitions', json_build_object('used', run.transitions, 'limit', run.max_transitions),
      'forEachItems', json_build_object('used', run.for_each_items, 'limit', run.max_for_each_items),
      'stateBytes', json_build_object('used', run.state_bytes, 'limit', run.max_state_bytes),
      'costUnits', json_build_object('used', run.cost_units, 'limit', run.max_cost_units),
      'startedWorkflows', json_build_object('used', run.started_workflows, 'limit', run.max_started_workflows)
    ) as budget,
    run.hold, left(run.error ->> 'message', 300) as last_error, run.created_at, run.updated_at, run.finished_at`;
}

/** Puts a row's hold into words. */
export function explained<Row extends SummaryRow>(row: Row): Omit<Row, 'hold'> & Pick<RunSummary, 'hold'> {
  const { hold, id } = row;
  return { ...row, hold: hold && { ...hold, message: describeHold(hold, id), leastLimit: leastLimit(hold) } };
}
