import { conform } from '../config/conform.ts';
import { show } from '../config/validate.ts';
import type { Queryable } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import { encodeJson } from '../jobs/json.ts';
import { type RunDefinition, titleOf } from './definition.ts';
import { mostStateBytes } from './terms.ts';
import type { StateChange } from './types.ts';

/** A workflow's state or a machine's data. */
export type State = Record<string, unknown>;

/** A state as the JSON of each key. User code cannot reach into it, and two are quick to compare. */
export type Fields = ReadonlyMap<string, string>;

/** Splits a value that is known to be fit for JSON. Keys that are undefined are left out. */
export function fieldsOf(state: State): Map<string, string> {
  const fields = new Map<string, string>();
  for (const key of Object.keys(state)) {
    const json = JSON.stringify(state[key]);
    if (json !== undefined) fields.set(key, json);
  }
  return fields;
}

/** The JSON of the object with these fields. */
function writeFields(fields: Iterable<[key: string, json: string]>): string {
  let json = '';
  for (const [key, value] of fields) json += `,${JSON.stringify(key)}:${value}`;
  return `{${json.slice(1)}}`;
}

/** The JSON of the `StateChange` between two states. A list that grew is stored as its new items alone. */
export function writeChange(before: Fields, after: Fields): string | undefined {
  const set: [string, string][] = [];
  const append: [string, string][] = [];
  for (const [key, json] of after) {
    const old = before.get(key);
    if (old === json) continue;
    if (old?.startsWith('[') && json.startsWith(`${old.slice(0, -1)},`)) {
      append.push([key, `[${json.slice(old.length)}`]);
    } else {
      set.push([key, json]);
    }
  }
  const remove = [...before.keys()].filter((key) => !after.has(key));
  const parts: [string, string][] = [];
  if (set.length > 0) parts.push(['set', writeFields(set)]);
  if (append.length > 0) parts.push(['append', writeFields(append)]);
  if (remove.length > 0) parts.push(['remove', JSON.stringify(remove)]);
  return parts.length > 0 ? writeFields(parts) : undefined;
}

/** The state that these changes make, in order. */
export function foldChanges(changes: StateChange[]): State {
  const state = new Map<string, unknown>();
  for (const { whole, set = {}, append = {}, remove = [] } of changes) {
    if (whole) state.clear();
    for (const [key, value] of Object.entries(set)) state.set(key, value);
    for (const [key, items] of Object.entries(append)) {
      for (const item of items) (state.get(key) as unknown[]).push(item);
    }
    for (const key of remove) state.delete(key);
  }
  return Object.fromEntries(state);
}

/** A run's state as it was when the transition `seq` ended. */
export async function stateAfter(sql: Queryable, runId: string, seq: number): Promise<State> {
  const rows = await sql<{ change: StateChange }[]>`
    select change from weir.transitions
    where run_id = ${runId} and change is not null and seq between (
      select max(seq) from weir.transitions
      where run_id = ${runId} and seq <= ${seq} and starts_with(change::text, '{"whole"')
    ) and ${seq}
    order by seq`;
  return foldChanges(rows.map((row) => row.change));
}

/** A state that is not a run's yet, because it has to be weighed first. */
export interface NewState {
  fields: Fields;
  json: string;
  bytes: number;
}

/** The state with these fields, as the definition's schema has it if there is one. */
export async function newState(definition: RunDefinition, given: Fields): Promise<NewState> {
  const { stateSchema, kind } = definition;
  const root = kind === 'workflow' ? 'state' : 'data';
  const fields = stateSchema
    ? checkedFields(
        await conform(stateSchema, JSON.parse(writeFields(given)), titleOf(definition), root),
        root,
      )
    : given;
  const json = writeFields(fields);
  return { fields, json, bytes: Buffer.byteLength(json) };
}

/** Splits an object that user code gave, refusing what would not survive being stored. */
export function checkedFields(value: unknown, subject: string): Map<string, string> {
  return fieldsOf(
    requireObject(JSON.parse(encodeJson(value, { what: 'result', maxBytes: mostStateBytes })), subject),
  );
}

/** Refuses a value that cannot be a state, or be merged into one. Nothing counts as an empty object. */
export function requireObject(value: unknown, subject: string): State {
  if (value === null || value === undefined) return {};
  if (typeof value === 'object' && !Array.isArray(value)) return value as State;
  throw new WeirError(
    'invalid',
    `The ${subject} must be an object, such as { key: value }; got ${show(value)}.`,
  );
}
