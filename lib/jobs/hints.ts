import type { StandardSchemaV1 } from '@standard-schema/spec';
import { z } from 'zod';
import { describeIssues } from '../config/conform.ts';
import { optionsObject, validate, wholeNumber } from '../config/validate.ts';
import { WeirError } from '../errors.ts';
import type { AnyJob } from './define.ts';
import { textFault } from './json.ts';

/** A value, or a function that derives it from a job's input. Null and undefined mean "not set". */
// Declared as a method so that a job with a specific input still counts as an `AnyJob`.
export type Hint<Value, Input> = Value | null | { derive(input: Input): Value | null | undefined }['derive'];

/** What decides where and when a job may start. An enqueue call's hints override the definition's. */
export interface Hints<Input = unknown> {
  queue?: Hint<string, Input>;
  /** Higher starts first. Default 0. */
  priority?: Hint<number, Input>;
  /** The group whose budget and limit the job shares, across queues. */
  concurrencyGroup?: Hint<string, Input>;
  /** How many jobs of the group may run at once; with no group, how many of this name. */
  concurrencyLimit?: Hint<number, Input>;
  /** What the job weighs against its queue's and its group's budget while it runs. Default 1. */
  costUnits?: Hint<number, Input>;
  /** Runs before it fails for good, the first included. Default 3. */
  maxAttempts?: Hint<number, Input>;
  /** Labels to find it by. */
  tags?: Hint<readonly string[], Input>;
}

/** Hints as they are stored on a job. */
export interface ResolvedHints {
  queue: string;
  priority: number;
  /** Empty for no group. */
  group: string;
  cost: number;
  concurrencyLimit: number | null;
  maxAttempts: number;
  tags: string[] | null;
}

const maxNameLength = 200;

/** The name of a job, queue, group, pool or tag, in any script. */
export const nameSchema = z.string('must be a string').superRefine((name, context) => {
  const fault = textFault(name);
  if (fault) context.addIssue(`must not contain ${fault}`);
  else if (name === '') context.addIssue('must not be empty');
  else if (name.length > maxNameLength && [...name.slice(0, 2 * maxNameLength + 1)].length > maxNameLength) {
    context.addIssue(`must be at most ${maxNameLength} characters`);
  }
});

/** The name of a job that users may define or enqueue. */
export const jobNameSchema = nameSchema.refine(
  (name) => !name.endsWith(':failed'),
  "must not end in ':failed', which is kept for failed hooks",
);

const maxTags = 32;

// Zod checks every item before the length, and keeps an issue for each.
const tagsSchema = z.preprocess(
  (tags: string[]) => (Array.isArray(tags) && tags.length > maxTags ? tags.slice(0, maxTags + 1) : tags),
  z.array(nameSchema, 'must be an array of strings').max(maxTags, `must hold at most ${maxTags} tags`),
);

/** The limits on each hint's value. */
export const hintSchemas = {
  queue: nameSchema.nullish(),
  priority: wholeNumber(-1_000_000_000, 1_000_000_000).nullish(),
  concurrencyGroup: nameSchema.nullish(),
  concurrencyLimit: wholeNumber(1, 1_000_000).nullish(),
  costUnits: wholeNumber(0, 1_000_000).nullish(),
  maxAttempts: wholeNumber(1, 1_000_000).nullish(),
  tags: tagsSchema.nullish(),
};

const hintsSchema = optionsObject(hintSchemas);

/** The names of the hints. */
export const hintNames = Object.keys(hintSchemas) as (keyof Hints)[];

/** Runs a job's schema over its stored input. Synchronous if the schema is. */
export function parseInput(job: AnyJob, input: unknown): unknown | Promise<unknown> {
  const standard = job.input?.['~standard'];
  if (!standard) return input;
  return andThen(standard.validate(input), (result) => {
    if (!result.issues) return result.value;
    if (input !== null) throw invalidInput(job, result.issues);
    // A missing input is stored as null, which a schema that is optional or has a default would refuse.
    return andThen(standard.validate(undefined), (second) => {
      if (second.issues) throw invalidInput(job, result.issues);
      return second.value;
    });
  });
}

/** Settles a job's hints: the options' over the definition's over the defaults. */
export function resolveHints(job: AnyJob, parsedInput: unknown, options: Hints = {}): ResolvedHints {
  const values: Record<string, unknown> = {};
  for (const hint of hintNames) {
    values[hint] =
      deriveHint(job.name, hint, options[hint], parsedInput) ??
      deriveHint(job.name, hint, job.hints[hint], parsedInput);
  }
  const hints = validate(hintsSchema, values, `Job "${job.name}"`);
  return {
    queue: hints.queue ?? job.queue,
    priority: hints.priority ?? 0,
    group: hints.concurrencyGroup ?? '',
    cost: hints.costUnits ?? 1,
    concurrencyLimit: hints.concurrencyLimit ?? null,
    maxAttempts: hints.maxAttempts ?? 3,
    tags: hints.tags?.length ? [...new Set(hints.tags)] : null,
  };
}

/** A hint's value for one input, not yet validated. */
export function deriveHint(jobName: string, hintName: string, hint: unknown, input: unknown): unknown {
  if (typeof hint !== 'function') return hint;
  try {
    return hint(input);
  } catch (cause) {
    const message = `Job "${jobName}": the ${hintName} function threw for this input: ${String(cause)}`;
    throw new WeirError('invalid', message, { cause });
  }
}

function andThen<Value>(value: Value | Promise<Value>, next: (value: Value) => unknown): unknown {
  return value instanceof Promise ? value.then(next) : next(value);
}

function invalidInput(job: AnyJob, issues: readonly StandardSchemaV1.Issue[]): WeirError {
  return new WeirError('invalid', `Job "${job.name}" refused its input. ${describeIssues('input', issues)}`);
}
