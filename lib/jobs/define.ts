import type { StandardSchemaV1 } from '@standard-schema/spec';
import { z } from 'zod';
import type { Client } from '../client/types.ts';
import { standardSchema } from '../config/conform.ts';
import { callback, isFunction } from '../config/fields.ts';
import { optionsObject, validate } from '../config/validate.ts';
import type { JobLog } from '../logs/types.ts';
import type { Once } from '../once/types.ts';
import { type Duration, duration, type Size, size, timerDuration } from '../units.ts';
import { type Hints, hintNames, hintSchemas, jobNameSchema } from './hints.ts';
import type { RecordedError } from './types.ts';

/** What a handler is told about the attempt it is in. */
export interface JobContext {
  jobId: string;
  /** Starts at 1. */
  attempt: number;
  /** Aborted on timeout, cancellation, shutdown or a lost lease. */
  signal: AbortSignal;
  /** A client on the worker's database. */
  weir: Client;
  /** To hand to a provider: the same on every attempt and manual retry, and different for each job. */
  idempotencyKey: string;
  /** Runs `fn`, unless that has succeeded under this key in a job of this name; then it gives the stored result. */
  once: Once;
  /** Adds a line to the job's log. */
  log: JobLog;
  /** Says how far the job is, from 0 to 1. */
  progress(fraction: number): void;
}

/** What `defineJob` takes. `Input` is what callers pass, and `Output` what the schema makes of it. */
export interface JobOptions<Input, Output> extends Omit<Hints<Output>, 'queue'> {
  /** Any Standard Schema. It checks the input's JSON at enqueue and again before each attempt. */
  input?: StandardSchemaV1<Input, Output>;
  /** Default `'default'`. */
  queue?: string;
  /** The waits between attempts; the last repeats. Default exponential with jitter. */
  backoff?: Duration | readonly Duration[];
  /** How long one attempt may run. Default 30 minutes. */
  timeout?: Duration;
  /** The most memory that one attempt takes. Default what recent attempts were seen to take. */
  memory?: Size;
  /** Does the work. What it returns is stored as the job's result. */
  run: (input: Output, ctx: JobContext) => unknown;
  /** Runs, as a job of its own, after the last attempt has failed. */
  failed?: (input: Output, error: RecordedError, ctx: JobContext) => unknown;
}

/** A checked definition, to list in the config and to pass to `enqueue`. */
export interface JobDefinition<Input = unknown, Output = Input, Name extends string = string> {
  readonly name: Name;
  readonly queue: string;
  readonly input?: StandardSchemaV1<Input, Output>;
  readonly hints: Hints<Output>;
  readonly timeoutMs: number;
  readonly backoffMs?: number[];
  readonly memoryBytes?: number;
  run(input: Output, ctx: JobContext): unknown;
  failed?(input: Output, error: RecordedError, ctx: JobContext): unknown;
}

/** A definition with any name and input. */
export type AnyJob = JobDefinition<unknown, unknown>;

const optionsSchema = optionsObject({
  input: standardSchema.optional(),
  ...hintSchemas,
  backoff: z.array(duration).min(1, 'must hold at least one duration').optional(),
  timeout: timerDuration.refine((value) => value > 0, 'must be more than 0').prefault('30m'),
  memory: size.optional(),
  run: callback,
  failed: callback.optional(),
});

/** Describes a kind of job: its input, its handler, and what it weighs. */
export function defineJob<const Name extends string, Output = unknown, Input = Output>(
  name: Name,
  options: JobOptions<Input, Output>,
): JobDefinition<Input, Output, Name> {
  validate(jobNameSchema, name, "A job's name");
  const fixed: Record<string, unknown> = { ...options };
  if (fixed.backoff !== undefined) fixed.backoff = [fixed.backoff].flat();
  for (const hint of hintNames) if (hint !== 'queue' && isFunction(fixed[hint])) delete fixed[hint];
  const checked = validate(optionsSchema, fixed, `Job "${name}"`);

  const { input, queue, backoff, timeout, memory, run, failed, ...hints } = options;
  return Object.freeze({
    name,
    queue: queue ?? 'default',
    input,
    hints,
    timeoutMs: checked.timeout,
    backoffMs: checked.backoff,
    memoryBytes: checked.memory,
    run,
    failed,
  });
}

/** Whether a value came from `defineJob`, in this copy of the package or another. */
export function isJobDefinition(value: unknown): value is AnyJob {
  return typeof value === 'object' && value !== null && 'hints' in value && 'timeoutMs' in value;
}
