import type { Queryable } from '../../db/connect.ts';
import type { Actor } from '../../operations/operation.ts';
import { fieldsOf, foldChanges, type State, stateAfter, writeChange } from '../state.ts';
import type { StateChange, TransitionDetail } from '../types.ts';
import { shownTo } from './summary.ts';
import type { Excerpt, KeyChange, StateAt, StateChanges } from './types.ts';

const shownKeys = 100;

/** A new value is worth reading; one that stays or goes only needs to be recognised. */
const newValueBytes = 2000;
const oldValueBytes = 48;

/** The whole state after a transition. */
export async function readStateAt(sql: Queryable, actor: Actor, id: string, seq: number): Promise<StateAt> {
  const [[transition], state] = await Promise.all([
    sql<{ detail: TransitionDetail | null }[]>`
      select detail from weir.transitions where run_id = ${id} and seq = ${seq}`,
    stateAfter(sql, id, seq),
  ]);
  if (!transition) return shownTo(actor, { seq, state: await givenState(sql, id) });
  return shownTo(actor, { seq, state, payload: transition.detail?.payload });
}

/** What a transition did to each key of the state. */
export async function readChanges(
  sql: Queryable,
  actor: Actor,
  id: string,
  seq: number,
): Promise<StateChanges> {
  const [[transition], before] = await Promise.all([
    sql<
      { change: StateChange | null }[]
    >`select change from weir.transitions where run_id = ${id} and seq = ${seq}`,
    stateAfter(sql, id, seq - 1),
  ]);
  const change = transition ? (transition.change ?? {}) : { set: await givenState(sql, id) };
  // Folding appends in place.
  const copies = Object.keys(change.append ?? {}).map((key) => [key, [...(before[key] as unknown[])]]);
  const after = foldChanges([{ set: before }, { set: Object.fromEntries(copies) }, change]);
  return { seq, ...compareStates(actor, before, after) };
}

/** A run that has not begun has no history, only what it was started with. */
async function givenState(sql: Queryable, id: string): Promise<State> {
  const [run] = await sql<{ state: State | null }[]>`select state from weir.runs where id = ${id}`;
  return run?.state ?? {};
}

/** The keys of two states side by side, with large values abridged. */
export function compareStates(actor: Actor, before: State, after: State): Omit<StateChanges, 'seq'> {
  const [old, now] = [fieldsOf(before), fieldsOf(after)];
  const { append = {} }: StateChange = JSON.parse(writeChange(old, now) ?? '{}');
  const keys = [...new Set([...old.keys(), ...now.keys()])];
  const stays = (key: string) => old.get(key) === now.get(key);
  const kept = new Set([...keys.filter((key) => !stays(key)), ...keys.filter(stays)].slice(0, shownKeys));

  const compare = (key: string): KeyChange => {
    const excerpt = (value: unknown, mostBytes: number, json = JSON.stringify(value)) =>
      excerptOf(value, Buffer.byteLength(json), mostBytes, (part) => shownTo(actor, { [key]: part })[key]);
    const is = () => excerpt(after[key], newValueBytes, now.get(key));
    if (!old.has(key)) return { key, change: 'added', after: is() };
    const was = excerpt(before[key], oldValueBytes, old.get(key));
    if (!now.has(key)) return { key, change: 'removed', before: was };
    if (stays(key)) return { key, change: 'same', after: was };
    return Object.hasOwn(append, key) && was.type === 'array'
      ? { key, change: 'appended', before: was, after: excerpt(append[key], newValueBytes) }
      : { key, change: 'replaced', before: was, after: is() };
  };
  return { keys: keys.filter((key) => kept.has(key)).map(compare), moreKeys: keys.length - kept.size };
}

/** Masking megabytes is slow, so only what is given is masked. A secret does not give its size away either. */
function excerptOf(
  value: unknown,
  bytes: number,
  mostBytes: number,
  mask: (part: unknown) => unknown,
): Excerpt {
  if (mask(null) !== null) return { type: 'other', length: 0, bytes: 0, value: mask(null) };
  const whole = bytes <= mostBytes && { value: mask(value) };
  if (typeof value === 'string') return { type: 'string', length: value.length, bytes, ...whole };
  if (Array.isArray(value)) return { type: 'array', length: value.length, bytes, ...whole };
  if (typeof value !== 'object' || value === null) return { type: 'other', length: 0, bytes, value };
  return { type: 'object', length: Object.keys(value).length, bytes, ...whole };
}
