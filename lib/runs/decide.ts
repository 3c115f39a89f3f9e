import { conform } from '../config/conform.ts';
import { recordError } from '../jobs/record-error.ts';
import { type RunDefinition, titleOf } from './definition.ts';
import { Draft } from './draft.ts';
import type { Move } from './move.ts';
import { releaseParked, rerunStopped, retry } from './rerun.ts';
import { isOver, type Snapshot } from './snapshot.ts';
import { checkedFields, newState } from './state.ts';
import { unwind } from './unwind.ts';
import type { Work } from './work.ts';

/** What workflows and machines each do their own way. */
export interface Logic {
  definition: RunDefinition;
  /** The id of the outline that the run follows. */
  outlineId: string;
  /** Takes a run that is under way as far as it can go now. */
  proceed(draft: Draft): Promise<void>;
  /** The code of a step or a state, or of one of its branches, if the definition still has it. */
  workOf(step: string, label: string | null): Work | undefined;
  /** Points a run at one of its steps. */
  rewindTo?(draft: Draft, step: string): void;
}

/** What a run does next, if anything. It runs the definition's own functions, and has no other effect. */
export async function decide(logic: Logic, run: Snapshot): Promise<Move | undefined> {
  if (run.paused || run.held) return undefined;
  const { definition, outlineId } = logic;
  const draft = new Draft(definition, run);
  if (run.outlineId !== outlineId) {
    draft.row.terms = { ...(run.outlineId ? {} : definition.terms), queue: definition.queue, outlineId };
  }
  try {
    await steer(logic, draft);
  } catch (thrown) {
    draft.fail(recordError(thrown));
  }
  if (!draft.effects.hold) releaseParked(draft);
  if (run.kind === 'machine') rejectLeftOver(draft);
  return draft.finish();
}

async function steer(logic: Logic, draft: Draft): Promise<void> {
  const { run } = draft;
  const events = draft.inbox.events ?? [];
  const retries = events.filter(({ kind }) => kind === 'retry');
  const consumeRetries = () => retries.forEach(draft.consume, draft);
  const lost = events.filter(({ kind }) => kind === 'lost');
  // What else was lost is judged in the next move, when the branches that are rerun are open again.
  if (retries.length === 0 && rerunStopped(logic, draft)) return;
  lost.forEach(draft.consume, draft);

  if (isOver(run.phase) || run.ending) {
    consumeRetries();
    if (run.ending) return unwind(logic, draft);
    if (run.phase === 'failed' && retries.length > 0) draft.add('revive', run.id);
    return;
  }

  // A retry that the run cannot pay for stays in the inbox until the limit is raised.
  if (retries.length > 0) await retry(logic, draft).finally(() => draft.effects.hold || consumeRetries());
  if (draft.halted) return;

  const stall = retries.length === 0 && lost.find(({ error }) => error !== null)?.error;
  if (stall) return draft.fail({ name: 'Stalled', message: `The run could not be moved on. ${stall}` });
  if (run.above?.cancelled) return draft.end('cancelled');
  if (run.overdue)
    return draft.fail({ name: 'DeadlineError', message: 'The run did not finish by its deadline.' }, true);

  // A handler that was still running when its run was paused has started this one.
  if (run.version === 0 && run.above?.paused) {
    draft.effects.pause = true;
    return;
  }
  if (!draft.position.begun) await begin(draft);
  if (!draft.halted) await logic.proceed(draft);
}

async function begin(draft: Draft): Promise<void> {
  const { definition, run } = draft;
  if (run.kind !== definition.kind) {
    return draft.fail({ name: 'WeirError', message: `${titleOf(definition)} was started as a ${run.kind}.` });
  }
  const input = await conform(definition.inputSchema, draft.state(), titleOf(definition), 'input');
  const state = await newState(
    definition,
    definition.inputSchema ? checkedFields(input, 'input') : draft.fields,
  );
  if (!draft.spend({ step: null, cause: 'result', stateBytes: state.bytes })) return;
  draft.enter('start', null);
  draft.adopt(state, true);
  draft.leave('completed');
  draft.position.begun = true;
}

/** Records the events that a machine will never get to. One that has failed may be retried, and then gets them. */
function rejectLeftOver(draft: Draft): void {
  const { phase, consumed = [] } = draft.row;
  if (!isOver(phase) || (phase === 'failed' && !draft.position.final)) return;
  for (const message of draft.inbox.messages ?? []) {
    if (consumed.includes(message.id)) continue;
    draft.reject({
      event: message.name,
      payload: message.payload ?? undefined,
      reason: 'The machine had ended.',
    });
    draft.consume(message);
  }
}
