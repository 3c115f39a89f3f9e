import { conform } from '../config/conform.ts';
import { optionsObject, show, validate } from '../config/validate.ts';
import type { BulkWrite } from '../db/statement.ts';
import { WeirError } from '../errors.ts';
import { type Hints, hintSchemas, nameSchema } from '../jobs/hints.ts';
import { encodeJson } from '../jobs/json.ts';
import { type Key, keySchema } from '../jobs/keys.ts';
import { currentTraceparent } from '../telemetry/traceparent.ts';
import { isDefinition, type RunDefinition, titleOf } from './definition.ts';
import { requireObject, type State } from './state.ts';
import { type TermOptions, type Terms, termFields, termsOf } from './terms.ts';
import type { RunKind } from './types.ts';

/** How a run starts. Limits override its definition's, and hints those of each of its jobs. */
export interface StartSettings extends TermOptions {
  /** One run for each name and key, for as long as the run is kept. */
  idempotencyKey?: Key | null;
  queue?: string | null;
  priority?: number | null;
  tags?: readonly string[] | null;
}

/** A run as `weir.start_runs` takes it. */
export interface StartRow extends Terms {
  kind: RunKind;
  name: string;
  state: State;
  key?: string;
  queue?: string;
  hints?: Hints;
  traceparent?: string;
  parentId?: string;
  parentSeq?: number;
  parentItem?: number;
}

const { queue, priority, tags } = hintSchemas;

/** The rules for `StartSettings`. */
export const startFields = { ...termFields, idempotencyKey: keySchema.nullish(), queue, priority, tags };
const settingsSchema = optionsObject(startFields);

/** Checks a start. Given only a name, it leaves the schema and the limits to a worker that knows them. */
export async function prepareStart(
  kind: RunKind,
  target: RunDefinition | string,
  input: unknown,
  settings: StartSettings,
  maxBytes: number,
): Promise<StartRow> {
  if (typeof target === 'string') validate(nameSchema, target, `A ${kind}'s name`);
  else if (!isDefinition(kind, target)) {
    const maker = kind === 'workflow' ? 'defineWorkflow' : 'defineMachine';
    throw new WeirError('invalid', `Start a definition from ${maker}, or its name; got ${show(target)}.`);
  }
  const definition = typeof target === 'string' ? undefined : target;
  const name = definition?.name ?? (target as string);
  const title = titleOf({ kind, name });
  const options = validate(settingsSchema, settings, `Starting "${name}"`);
  const json = encodeJson(input, { what: 'input', maxBytes });
  const state = requireObject(JSON.parse(json), `input of ${title}`);
  const traceparent = currentTraceparent();
  // The schema gets a copy of what the worker will read back, so nothing passes here and fails there.
  const schema = definition?.inputSchema ?? definition?.stateSchema;
  if (schema) await conform(schema, JSON.parse(json) ?? {}, title, 'input');

  const hints = {
    queue: options.queue ?? undefined,
    priority: options.priority ?? undefined,
    tags: options.tags ?? undefined,
  };
  return {
    ...termsOf(options, definition?.terms),
    kind,
    name,
    state,
    key: options.idempotencyKey ?? undefined,
    queue: hints.queue ?? definition?.queue,
    hints: Object.values(hints).some((hint) => hint !== undefined) ? hints : undefined,
    traceparent,
  };
}

/** A `StartRow` that is ready to be written. */
export interface EncodedStart {
  json: string;
  keyed: boolean;
}

/** Encodes a start for `startWrite`. */
export function encodeStart(row: StartRow): EncodedStart {
  return { json: JSON.stringify(row), keyed: row.key !== undefined };
}

/** How runs are stored. `readEnqueued` reads each answer. */
export const startWrite: BulkWrite<EncodedStart> = {
  statement: (runs) => ({
    text: "select array_to_string(weir.start_runs($1::text::json), ',')",
    values: [`[${runs.map((run) => run.json).join()}]`],
  }),
  charactersOf: (run) => run.json.length,
  mayWait: (run) => run.keyed,
};
