import type { ResolvedHints } from '../jobs/hints.ts';
import type { Logic } from './decide.ts';
import { compensationName } from './definition.ts';
import type { Draft } from './draft.ts';
import { lossOf } from './join.ts';
import type { Inbox, Unwinding } from './snapshot.ts';
import type { RunEnding } from './types.ts';
import { hintsOf, type Work } from './work.ts';

/** The `value` of a compensation's job: the branch that it undoes. */
export interface Undoing {
  seq: number;
  item: unknown;
  result: unknown;
  /** Whether the result is in the state; the run may have ended first. */
  merged: boolean;
}

/**
 * Ends a run that may have something to undo. It waits for its open branches, since one may yet complete, and
 * then compensates one transition at a time, newest first. One that fails does not keep the others from running.
 */
export function unwind(logic: Logic, draft: Draft): void {
  const { row, position, inbox } = draft;
  position.unwinding ??= { as: row.ending as RunEnding, cause: row.error };
  const { unwinding } = position;
  const { tally, undo } = inbox;
  if (tally && tally.open > 0) {
    row.needed = tally.completed + tally.open;
    return;
  }

  if (unwinding.before !== undefined) {
    const failure = tally?.firstLost
      ? lossOf(tally.firstLost, row.step, position.branches?.all ?? 1)
      : undefined;
    draft.add('undone', { seq: unwinding.before, bySeq: row.seq });
    draft.leave(failure ? 'failed' : 'completed', failure);
    unwinding.failure ??= failure;
  }
  if (undo) compensate(logic, draft, undo);
  else conclude(draft, unwinding);
}

function conclude({ row, position }: Draft, unwinding: Unwinding): void {
  const { as, cause, failure } = unwinding;
  Object.assign(row, {
    phase: failure ? 'failed' : as,
    ending: null,
    needed: 0,
    step: cause?.step ?? row.step,
  });
  if (!failure) {
    position.unwinding = undefined;
    return;
  }
  const why = cause ? `The run had failed: ${cause.message}` : 'The run had been cancelled.';
  const message = `The run is not fully undone; a retry runs the missing compensations. ${failure.message} ${why}`;
  row.error = { ...failure, name: 'CompensationFailed', message };
}

function compensate(logic: Logic, draft: Draft, branches: NonNullable<Inbox['undo']>): void {
  const { position, definition } = draft;
  const { seq, step } = branches[0] as (typeof branches)[number];
  draft.enter('compensate', step, { undoes: seq });
  for (const { item, label, value, result, merged } of branches) {
    // If a deploy has removed it, its job waits for one that brings it back.
    const work = logic.workOf(step, label);
    const name = work?.job.name ?? [definition.name, step, label ?? []].flat().join('/');
    const undoing: Undoing = { seq, item: value, result, merged };
    const branch = { item, label: label ?? undefined, value: undoing, cost: 0, undoable: false };
    draft.addJob(compensationName(name), hintsOrPlain(draft, work, value), branch);
  }
  draft.await(branches.length, branches.length);
  Object.assign(position.unwinding as object, { before: seq });
  if (!position.rewind || seq < position.rewind.seq) position.rewind = { seq, step };
}

/** A compensation shares its step's group and limits, but nothing may keep it from being enqueued. */
function hintsOrPlain(draft: Draft, work: Work | undefined, item: unknown): ResolvedHints {
  try {
    if (work) return hintsOf(work, draft.state, item, draft.run.hints);
  } catch {
    // The state has moved on since the step's hints were worked out from it.
  }
  const queue = work?.job.queue ?? draft.definition.queue;
  return { queue, priority: 0, group: '', cost: 0, concurrencyLimit: null, maxAttempts: 3, tags: null };
}
