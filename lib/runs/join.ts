import { figure } from '../operations/wording.ts';
import type { Draft } from './draft.ts';
import type { Inbox } from './snapshot.ts';
import type { RunError } from './types.ts';

/** Whether the current transition has the branches it needs. If it no longer can have, the run fails. */
export function joined(draft: Draft): boolean {
  const { run, position, inbox } = draft;
  if (!position.branches) return true;
  const { all, needed } = position.branches;
  // Entered or retried in this very move: what was loaded is about the branches before.
  if (draft.row.seq !== run.seq || draft.row.left_as === 'open') return false;
  if (run.done >= needed) return !position.collects || Boolean(inbox.results ?? inbox.resultBytes);

  const { tally } = inbox;
  if (tally?.firstLost && tally.completed + tally.open < needed) {
    const error = lossOf(tally.firstLost, draft.row.step, all);
    if (needed < all) error.message += ` Too few are left to get the ${figure(needed)} needed.`;
    draft.fail(error);
  }
  return false;
}

/** Says what became of a branch that did not complete. */
export function lossOf(
  { item, label, outcome, error, jobId, childId }: NonNullable<NonNullable<Inbox['tally']>['firstLost']>,
  step: string | null,
  all: number,
): RunError {
  const part = childId ? `Run ${childId}` : label ? `Branch "${label}"` : all > 1 ? `Item ${item + 1}` : null;
  const subject = part ? `${part} of "${step}"` : `"${step}"`;
  const fate = outcome === 'failed' ? 'failed' : 'was cancelled';
  return {
    name: outcome === 'failed' ? 'StepFailed' : 'StepCancelled',
    message: error ? `${subject} ${fate}: ${error}` : `${subject} ${fate}.`,
    step,
    jobId: jobId ?? undefined,
    childId: childId ?? undefined,
  };
}
