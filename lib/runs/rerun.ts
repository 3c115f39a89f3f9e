import { WeirError } from '../errors.ts';
import type { Logic } from './decide.ts';
import type { Draft } from './draft.ts';
import { type Inbox, isCancelled, isOver } from './snapshot.ts';
import { fieldsOf, newState } from './state.ts';
import { hintsOf } from './work.ts';

/** Takes a run up again: with the compensations that failed, from the first step undone, or with what is missing. */
export async function retry(logic: Logic, draft: Draft): Promise<void> {
  const { position, row, inbox, definition } = draft;
  const { unwinding, rewind } = position;
  if (unwinding) {
    position.unwinding = { as: unwinding.as, cause: unwinding.cause };
    Object.assign(row, { ending: unwinding.as, error: unwinding.cause });
    return;
  }
  row.error = null;
  if (rewind) {
    const state = await newState(definition, fieldsOf(inbox.stateBefore ?? {}));
    draft.enter('rewind', rewind.step, { to: rewind.step });
    draft.adopt(state, true);
    draft.leave('completed');
    logic.rewindTo?.(draft, rewind.step);
    position.rewind = undefined;
  } else if (position.inside && rerunMissed(logic, draft, (position.branches && inbox.missed) || [])) {
    position.stopping = inbox.stopping ?? undefined;
    draft.record('open');
    row.needed = position.branches?.needed ?? 0;
  }
}

/** Reruns the branches that a retry had to wait for and that have now stopped. Says whether there were any. */
export function rerunStopped(logic: Logic, draft: Draft): boolean {
  const { position, inbox } = draft;
  const stopping = new Set(position.stopping);
  const stopped = inbox.missed?.filter(({ item }) => stopping.delete(item)) ?? [];
  if (stopped.length === 0 || draft.halted) return false;
  if (rerunMissed(logic, draft, stopped)) position.stopping = stopping.size > 0 ? [...stopping] : undefined;
  return true;
}

function rerunMissed(logic: Logic, draft: Draft, missed: NonNullable<Inbox['missed']>): boolean {
  const { seq, step } = draft.row;
  const jobs = missed
    .filter(({ childId }) => childId === null)
    .map((branch) => {
      if (branch.jobId !== null) return branch;
      const work = logic.workOf(step as string, branch.label);
      if (!work)
        throw new WeirError(
          'invalid',
          `"${step}" is no longer defined, and its job is gone. Deploy it again.`,
        );
      const hints = hintsOf(work, draft.state, branch.value, draft.run.hints);
      return { ...branch, cost: hints.cost, afresh: { work, hints } };
    });
  const costUnits = jobs.reduce((sum, { cost }) => sum + cost, 0);
  if (!draft.spend({ step, cause: 'retry', items: jobs.length, costUnits })) return false;

  for (const job of jobs) {
    const { item, cost, label, value } = job;
    draft.add('charges', { seq, item, cost });
    if ('afresh' in job) {
      const { work, hints } = job.afresh;
      draft.addJob(work.job.name, hints, {
        item,
        label: label ?? undefined,
        value,
        cost,
        undoable: Boolean(work.compensate),
      });
    } else {
      draft.add('reopen', job.jobId as string);
    }
  }
  for (const { childId } of missed) if (childId !== null) draft.add('revive', childId);
  return true;
}

/** Lets the run's parked jobs go on, charging for those that are retries, and cancels those it has no use for. */
export function releaseParked(draft: Draft): void {
  const { row, position } = draft;
  for (const { id, kind, jobId, seq, item, cost } of draft.inbox.events ?? []) {
    if (kind !== 'parked') continue;
    const ended = isOver(row.phase) || row.ending !== null;
    const spending = { step: row.step, cause: 'retry', costUnits: cost } as const;
    const useless = seq !== null && (ended || seq !== row.seq || !position.branches);
    // A run that has ended cannot fail, nor wait if it is cancelled or being compensated.
    const shortfall = ended ? draft.shortfall(spending) : undefined;
    if (useless || shortfall?.fails || (shortfall && (row.ending || isCancelled(row)))) {
      draft.add('cancel', jobId as string);
    } else if (!draft.spend(spending)) {
      return;
    } else if (cost > 0) {
      draft.add('charges', { seq: seq ?? row.seq, item, cost });
    }
    draft.add('unpark', id);
  }
}
