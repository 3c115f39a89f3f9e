import { z } from 'zod';
import { isFunction } from '../config/fields.ts';
import { optionsObject, show, validate } from '../config/validate.ts';
import { WeirError } from '../errors.ts';
import { currentTraceparent } from '../telemetry/traceparent.ts';
import { type Duration, duration } from '../units.ts';
import { type AnyJob, isJobDefinition } from './define.ts';
import {
  deriveHint,
  type Hint,
  type Hints,
  hintSchemas,
  jobNameSchema,
  parseInput,
  type ResolvedHints,
  resolveHints,
} from './hints.ts';
import { encodeJson } from './json.ts';
import { type Key, keyNames, keySchema } from './keys.ts';

/** The options of an enqueue that describe the job itself. */
export interface JobSettings<Input = unknown> extends Hints<Input> {
  /** How long to wait before it may start, by the database's clock. */
  delay?: Hint<Duration, Input>;
  /** When it may start: a Date, or ISO 8601 text with an offset. */
  runAt?: Hint<Date | string, Input>;
  /** One job for each name and key, for as long as that job is kept. */
  idempotencyKey?: Hint<Key, Input>;
  /** One job for each name and key that has not yet started. */
  uniqueKey?: Hint<Key, Input>;
}

/** A job that has passed every check, as the two JSON texts that `weir.store_jobs` takes. */
export interface EncodedJob {
  spec: string;
  input: string;
  /** Whether its spec has a key. */
  keyed?: boolean;
}

/** What describes a job to `weir.store_jobs`. One enqueued by name has only the hints that the call gave. */
export interface JobSpec extends Partial<ResolvedHints> {
  name: string;
  idempotencyKey?: string;
  uniqueKey?: string;
  runId?: string;
  unprepared?: object;
}

/** An encoded job's spec. */
export function readSpec(job: EncodedJob): JobSpec {
  return JSON.parse(job.spec);
}

/** The job with these fields laid over its spec. */
export function amendSpec(job: EncodedJob, fields: Partial<JobSpec>): EncodedJob {
  const spec = { ...readSpec(job), ...fields };
  return {
    spec: JSON.stringify(spec),
    input: job.input,
    keyed: (spec.idempotencyKey ?? spec.uniqueKey) != null,
  };
}

/** Encodes one input. Synchronous unless the job's schema is not. */
export type Encoder = (input: unknown) => EncodedJob | Promise<EncodedJob>;

const instantRule = "must be a valid Date or a time with an offset, such as '2030-01-31T09:00:00Z'";

const isoTime = (precision?: number) => z.iso.datetime({ offset: true, precision, error: instantRule });

const instant = z
  .union([z.date(), isoTime(), isoTime(z.TimePrecision.Minute)], instantRule)
  .transform((value) => new Date(value))
  .refine(
    (date) => date.getUTCFullYear() >= 1 && date.getUTCFullYear() <= 9999,
    'must be in years 1 to 9999',
  );

const settingsSchema = optionsObject({
  ...hintSchemas,
  delay: duration.nullish(),
  runAt: instant.nullish(),
  idempotencyKey: keySchema.nullish(),
  uniqueKey: keySchema.nullish(),
}).refine(({ delay, runAt }) => delay == null || runAt == null, {
  path: ['delay'],
  error: 'cannot be combined with runAt',
});

/** Most calls give no options, and working out their spec anew would cost more than the rest of the call. */
const plainSpecs = new WeakMap<AnyJob, string | undefined>();

/** Checks a call's job and options, and returns what checks and encodes each of its inputs. */
export function createEncoder(job: AnyJob | string, settings: JobSettings, maxBytes: number): Encoder {
  if (typeof job === 'string') validate(jobNameSchema, job, "A job's name");
  else if (!isJobDefinition(job)) {
    throw new WeirError('invalid', `Enqueue a definition from defineJob, or its name; got ${show(job)}.`);
  }
  const definition = typeof job === 'string' ? undefined : job;
  const plain = definition && Object.keys(settings).length === 0 && !currentTraceparent();
  const fixedSpec = plain ? plainSpec(definition) : sharedSpec(job, settings);
  const keyed = keyNames.some((key) => settings[key] != null);
  const limits = { what: 'input', maxBytes } as const;

  return (value) => {
    const input = encodeJson(value, limits);
    if (fixedSpec && !definition?.input) return { spec: fixedSpec, input, keyed };
    // The schema and the hints get what the worker will read back, so nothing passes here and fails there.
    const stored: unknown = JSON.parse(input);
    const parsed = definition ? parseInput(definition, stored) : stored;
    const finish = (output: unknown) => ({
      spec: fixedSpec ?? writeSpec(job, settings, output),
      input,
      keyed,
    });
    return parsed instanceof Promise ? parsed.then(finish) : finish(parsed);
  };
}

function plainSpec(job: AnyJob): string | undefined {
  if (!plainSpecs.has(job)) plainSpecs.set(job, sharedSpec(job, {}));
  return plainSpecs.get(job);
}

/** The spec that all of a call's jobs have, unless it depends on their inputs. */
function sharedSpec(job: AnyJob | string, settings: JobSettings): string | undefined {
  const [name, hints] = typeof job === 'string' ? [job, {}] : [job.name, job.hints];
  if (![settings, hints].flatMap(Object.values).some(isFunction)) return writeSpec(job, settings, undefined);
  settle(name, withoutFunctions(settings), undefined);
}

/** Refuses a key that would make one job of all the inputs. */
export function requireKeyFunctions(settings: JobSettings): void {
  const fixed = keyNames.find((key) => settings[key] != null && !isFunction(settings[key]));
  if (!fixed) return;
  throw new WeirError(
    'invalid',
    `enqueueMany: ${fixed} must be a function of the input, such as (input) => input.id; got ${show(settings[fixed])}.`,
  );
}

/** Encodes every input or none; an error names the one at fault. Synchronous if the encoder is. */
export function encodeAll(
  encode: Encoder,
  inputs: readonly unknown[],
  call = 'enqueueMany',
): EncodedJob[] | Promise<EncodedJob[]> {
  if (!Array.isArray(inputs)) {
    throw new WeirError('invalid', `${call} takes an array of inputs; got ${show(inputs)}.`);
  }
  const jobs: EncodedJob[] = [];
  const blame = (cause: unknown): never => {
    if (!(cause instanceof WeirError)) throw cause;
    const message = `Nothing was enqueued, because of inputs[${jobs.length}]: ${cause.message}`;
    throw new WeirError(cause.code, message, { cause });
  };
  const finishLater = async (current: Promise<EncodedJob>, rest: readonly unknown[]) => {
    jobs.push(await current);
    for (const input of rest) jobs.push(await encode(input));
    return jobs;
  };

  try {
    for (const input of inputs) {
      const job = encode(input);
      if (job instanceof Promise) return finishLater(job, inputs.slice(jobs.length + 1)).catch(blame);
      jobs.push(job);
    }
    return jobs;
  } catch (error) {
    return blame(error);
  }
}

function writeSpec(job: AnyJob | string, settings: JobSettings, input: unknown): string {
  const name = typeof job === 'string' ? job : job.name;
  const { delay, runAt, idempotencyKey, uniqueKey, ...hints } = settle(name, settings, input);
  const own = { delayMs: delay || undefined, runAt: runAt ?? undefined, idempotencyKey, uniqueKey };
  if (typeof job !== 'string') return writeFields({ name, ...resolveHints(job, input, hints), ...own });

  // The explicit hints are kept apart, so that the worker that knows the job can lay them over its own.
  const { concurrencyGroup: group, costUnits: cost, tags, ...rest } = hints;
  const distinctTags = tags?.length ? [...new Set(tags)] : undefined;
  return writeFields({ name, ...rest, group, cost, tags: distinctTags, ...own, unprepared: hints });
}

function settle(name: string, settings: JobSettings, input: unknown): z.output<typeof settingsSchema> {
  const entries = Object.entries(settings);
  if (entries.length === 0) return {};
  const values: Record<string, unknown> = {};
  for (const [key, value] of entries) values[key] = deriveHint(name, key, value, input) ?? undefined;
  return validate(settingsSchema, values, `Enqueueing "${name}"`);
}

/** What a function gives can only be checked with an input, but its key and the other options need none. */
function withoutFunctions(settings: JobSettings): JobSettings {
  return Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [key, isFunction(value) ? null : value]),
  );
}

function writeFields(fields: Record<string, unknown>): string {
  fields.traceparent = currentTraceparent();
  fields.tags ??= undefined;
  fields.concurrencyLimit ??= undefined;
  return JSON.stringify(fields);
}
