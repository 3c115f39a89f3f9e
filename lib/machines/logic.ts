import { z } from 'zod';
import { conform } from '../config/conform.ts';
import { optionsObject, validate } from '../config/validate.ts';
import { nameSchema } from '../jobs/hints.ts';
import { recordError } from '../jobs/record-error.ts';
import type { Logic } from '../runs/decide.ts';
import type { Draft } from '../runs/draft.ts';
import { joined } from '../runs/join.ts';
import type { Message } from '../runs/snapshot.ts';
import { checkedFields, type NewState, newState } from '../runs/state.ts';
import type { TransitionDetail } from '../runs/types.ts';
import { hintsOf } from '../runs/work.ts';
import type { AnyMachine, MachineState, Route } from './types.ts';

const entryResult = optionsObject({
  event: nameSchema.nullish(),
  payload: z.unknown().optional(),
  data: z.unknown().optional(),
});

/** How a machine's runs go. They follow its present definition, whichever they began under. */
export function machineLogic(machine: AnyMachine, outlineId: string): Logic {
  return {
    definition: machine,
    outlineId,
    proceed: (draft) => proceed(machine, draft),
    workOf: (state) => machine.states.get(state)?.entry,
  };
}

async function proceed(machine: AnyMachine, draft: Draft): Promise<void> {
  const { position, row, run } = draft;
  if (!position.inside) await enter(machine, draft, machine.initial, {});
  const messages = [...(draft.inbox.messages ?? [])];

  while (!draft.halted) {
    if (position.branches && !(await finishEntry(draft))) return;
    const state = machine.states.get(row.step as string);
    if (!state) return draft.lack(row.step as string);
    if (state.final) return finish(draft, state);
    // Waiting for the state to come back used its timer.
    if (row.missing !== null) draft.wakeIn(state.after?.delayMs);
    Object.assign(row, { phase: 'waiting', missing: null });

    const due = run.due === true && !row.rewakes;
    const message = messages[0];
    if (position.next) {
      if (await apply(machine, draft, state, position.next)) position.next = undefined;
      // This event is in no inbox, so only the phase can wake the machine when its hold is lifted.
      else if (draft.effects.hold) row.phase = 'running';
    } else if (message && draft.full) {
      return;
    } else if (message && !(due && message.late && state.after)) {
      if (await apply(machine, draft, state, message)) draft.consume(messages.shift() as typeof message);
    } else if (!due || (!message && (draft.inbox.messages?.length ?? 0) > 0) || run.needed > 0) {
      // Events that were sent in time go before the timer, and some may not have been loaded.
      return;
    } else if (state.after) {
      await enter(machine, draft, state.after.to, { timer: true });
    } else {
      draft.wakeIn(undefined);
    }
  }
}

/** Takes in the result of the entry action, once there is one. */
async function finishEntry(draft: Draft): Promise<boolean> {
  if (!joined(draft)) return false;
  const { step } = draft.row;
  // A result that was too large to load is past the limit.
  if (!draft.inbox.results)
    return draft.spend({ step, cause: 'result', stateBytes: draft.inbox.resultBytes ?? 0 });
  try {
    const result = draft.inbox.results[0]?.value ?? {};
    const {
      event,
      payload = null,
      data,
    } = validate(entryResult, result, `The result of the entry action of "${step}"`);
    const state = await withPatch(draft, data);
    if (state && !draft.spend({ step, cause: 'result', stateBytes: state.bytes })) return false;
    if (state) draft.adopt(state);
    draft.await(0, 0);
    draft.position.next = event == null ? undefined : { name: event, payload };
    return true;
  } catch (thrown) {
    draft.fail(recordError(thrown));
    // The same result would be refused again, so a retry enters the state afresh.
    Object.assign(draft.position, { inside: undefined, branches: undefined });
    return false;
  }
}

/** Applies an event or rejects it, and says whether it is dealt with. */
async function apply(
  machine: AnyMachine,
  draft: Draft,
  state: MachineState,
  { name, payload: sent }: Message,
): Promise<boolean> {
  const reject = (reason: string) => {
    draft.reject({ event: name, payload: sent ?? undefined, reason });
    return true;
  };
  const routes = state.on.get(name);
  if (!routes) return reject(`State "${draft.row.step}" does not accept "${name}".`);
  let payload: unknown;
  try {
    const parsed = await conform(machine.events.get(name), sent, `Event "${name}"`, 'payload');
    payload = JSON.parse(checkedFields({ parsed }, 'payload').get('parsed') ?? 'null');
  } catch (thrown) {
    return reject(recordError(thrown).message);
  }

  const route = await firstPassing(routes, draft, payload);
  if (!route) return reject(`No guard of "${name}" passed in state "${draft.row.step}".`);
  const updated = await withPatch(draft, await route.update?.(draft.state(), payload));
  return enter(machine, draft, route.to, { event: name, payload: payload ?? undefined }, updated);
}

async function firstPassing<Data>(routes: Route<string, Data, unknown>[], draft: Draft, payload: unknown) {
  for (const route of routes)
    if (!route.when || (await route.when(draft.state() as Data, payload))) return route;
}

async function withPatch(draft: Draft, patch: unknown): Promise<NewState | undefined> {
  const fields = checkedFields(patch, 'data');
  return fields.size === 0 ? undefined : newState(draft.definition, new Map([...draft.fields, ...fields]));
}

/** Moves to a state, with its entry action and its timer, unless a limit is in the way. */
async function enter(
  machine: AnyMachine,
  draft: Draft,
  to: string,
  cause: TransitionDetail,
  updated?: NewState,
): Promise<boolean> {
  const { position, row, run } = draft;
  // A retry after a refused result enters the same state again.
  const name = position.inside ? to : (row.step ?? to);
  const { entry, after } = machine.states.get(name) ?? {};
  const hints =
    entry && hintsOf(entry, updated ? () => JSON.parse(updated.json) : draft.state, undefined, run.hints);
  const transitions = row.step === null ? 0 : 1;
  if (
    !draft.spend({
      step: name,
      cause: 'step',
      transitions,
      costUnits: hints?.cost,
      stateBytes: updated?.bytes,
    })
  )
    return false;

  const from = row.step ?? undefined;
  if (position.inside) draft.leave('completed');
  draft.enter('state', name, { from, ...cause });
  draft.wakeIn(after?.delayMs);
  if (updated) draft.adopt(updated);
  if (entry && hints) {
    const value =
      cause.event === undefined ? undefined : { name: cause.event, payload: cause.payload ?? null };
    draft.addJob(entry.job.name, hints, { item: 0, value, cost: hints.cost, undoable: false });
    draft.await(1, 1);
    position.collects = true;
  }
  return true;
}

function finish(draft: Draft, { final = 'completed' }: MachineState): void {
  const { step } = draft.row;
  const error = { name: 'FinalState', message: `The machine reached its final state "${step}".`, step };
  draft.position.final = true;
  draft.end(final, final === 'failed' ? error : null);
}
