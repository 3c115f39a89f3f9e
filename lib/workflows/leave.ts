import { conform } from '../config/conform.ts';
import { WeirError } from '../errors.ts';
import { recordError } from '../jobs/record-error.ts';
import { roughly } from '../operations/wording.ts';
import type { Draft } from '../runs/draft.ts';
import { joined } from '../runs/join.ts';
import { checkedFields, type Fields, fieldsOf, newState, requireObject } from '../runs/state.ts';
import type { StepOutline, TransitionOutcome } from '../runs/types.ts';
import type { Step } from './steps.ts';

/** Leaves the step that the run is in if that is done, and says how. Its code is needed only to check a signal. */
export async function leaveStep(
  draft: Draft,
  outline: StepOutline,
  step: Step | undefined,
): Promise<TransitionOutcome | undefined> {
  // The timer and the messages that were loaded belong to the step that the run was in then.
  const settledIn = draft.row.seq === draft.run.seq;
  if (outline.kind === 'waitForSignal') return settledIn ? hearSignal(draft, outline, step) : undefined;
  if (outline.kind === 'sleep')
    return settledIn && draft.run.due ? complete(draft, outline, draft.fields) : undefined;
  if (!joined(draft)) return undefined;

  const { branches, collects } = draft.position;
  try {
    const fields = collects ? withResults(draft, outline) : draft.fields;
    const outcome = fields && (await complete(draft, outline, fields));
    if (outcome && branches && branches.needed < branches.all)
      draft.add('stop', { seq: draft.row.seq, abort: true });
    return outcome;
  } catch (thrown) {
    draft.fail(recordError(thrown), true);
    // The same results would be refused again, so a retry enters the step afresh.
    Object.assign(draft.position, { inside: undefined, branches: undefined });
    return undefined;
  }
}

async function complete(
  draft: Draft,
  { name, compensates }: StepOutline,
  fields: Fields,
): Promise<'completed' | undefined> {
  if (fields !== draft.fields || compensates) {
    const state = await newState(draft.definition, fields);
    if (!draft.spend({ step: name, cause: 'result', stateBytes: state.bytes })) return undefined;
    // A compensation is given this state, and so need not add up all the changes before it.
    draft.adopt(state, compensates);
  }
  draft.leave('completed');
  return 'completed';
}

function withResults(draft: Draft, outline: StepOutline): Fields | undefined {
  const { name, into } = outline;
  const { results, resultBytes } = draft.position.branches ? draft.inbox : { results: [], resultBytes: 0 };
  if (!results) {
    const commas = (draft.position.branches?.needed ?? 1) - 1;
    draft.spend({
      step: name,
      cause: 'result',
      stateBytes: draft.row.state_bytes + name.length + (into?.length ?? 0) + 8 + commas + (resultBytes ?? 0),
    });
    return undefined;
  }
  if (into !== undefined)
    return withList(draft.fields, outline, JSON.stringify(results.map(({ value }) => value)));

  const fields = new Map(draft.fields);
  const setBy = new Map<string, string | null>();
  for (const { label, value } of results) {
    const subject = label === null ? `result of "${name}"` : `result of "${label}" in "${name}"`;
    for (const [key, json] of fieldsOf(requireObject(value, subject))) {
      if (setBy.has(key) && fields.get(key) !== json) {
        const problem = `In "${name}", "${setBy.get(key)}" and "${label}" gave different values for "${key}"`;
        throw new WeirError('invalid', `${problem}. Give each branch keys of its own.`);
      }
      setBy.set(key, label);
      fields.set(key, json);
    }
  }
  return fields;
}

function withList(fields: Fields, { name, into, append }: StepOutline, list: string): Fields {
  const old = (append && fields.get(into as string)) || 'null';
  if (old === 'null' || old === '[]') return new Map(fields).set(into as string, list);
  if (!old.startsWith('['))
    throw new WeirError('invalid', `"${name}" appends to "${into}", which is not an array.`);
  return new Map(fields).set(into as string, list === '[]' ? old : `${old.slice(0, -1)},${list.slice(1)}`);
}

async function hearSignal(
  draft: Draft,
  outline: StepOutline,
  step: Step | undefined,
): Promise<TransitionOutcome | undefined> {
  const { name, into, to, durationMs = 0 } = outline;
  const inTime = (draft.inbox.messages ?? []).filter(({ late }) => !late);
  for (const message of inTime) {
    const fields = new Map(draft.fields);
    try {
      const payload = await conform(step?.schema, message.payload, `Signal "${name}"`, 'payload');
      if (into !== undefined)
        fields.set(into, checkedFields({ payload }, 'payload').get('payload') ?? 'null');
      const outcome = await complete(draft, outline, fields);
      if (outcome) draft.consume(message);
      return outcome;
    } catch (thrown) {
      draft.reject({ event: name, payload: message.payload, reason: recordError(thrown).message });
      draft.consume(message);
    }
  }
  // More signals may be behind those that were just rejected.
  if (!draft.run.due || inTime.length > 0) return undefined;

  if (to !== undefined) {
    draft.leave('timed_out');
    return 'timed_out';
  }
  const error = {
    name: 'SignalTimeout',
    message: `No signal "${name}" came within ${roughly(durationMs)}.`,
    step: name,
  };
  draft.leave('timed_out', error);
  draft.fail(error);
  return undefined;
}
