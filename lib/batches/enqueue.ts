import { createHash } from 'node:crypto';
import { z } from 'zod';
import { optionsObject, validate } from '../config/validate.ts';
import { type RunStatement, splitIntoStatements } from '../db/statement.ts';
import { type AnyJob, isJobDefinition } from '../jobs/define.ts';
import { amendSpec, createEncoder, type EncodedJob, encodeAll, readSpec } from '../jobs/enqueue-encode.ts';
import { type Enqueued, insertValues, jobWrite, readEnqueued } from '../jobs/enqueue-statement.ts';
import { hintNames, jobNameSchema, nameSchema } from '../jobs/hints.ts';
import { encodeJson } from '../jobs/json.ts';
import { keySchema } from '../jobs/keys.ts';
import { type BatchEvent, type BatchSummary, batchEvents } from './types.ts';

/** A batch that has passed every check. */
export interface EncodedBatch {
  name: string;
  jobName: string;
  key: string | undefined;
  /** JSON. */
  context: string;
  events: BatchEvent[];
  /** The members, and after them the completion job of each of `events`. */
  jobs: EncodedJob[];
}

const completionJob = z
  .custom<AnyJob | string>(
    (job) => typeof job === 'string' || isJobDefinition(job),
    'must be a job from defineJob, or its name',
  )
  .transform((job) => (typeof job === 'string' ? job : job.name))
  .pipe(jobNameSchema)
  .nullish();

const optionsSchema = optionsObject({
  name: nameSchema.nullish(),
  idempotencyKey: keySchema.nullish(),
  context: z.unknown().optional(),
  onSuccess: completionJob,
  onFailure: completionJob,
  onFinish: completionJob,
  // The members' own; the encoder checks them.
  ...(Object.fromEntries(
    [...hintNames, 'delay', 'runAt'].map((name) => [name, z.unknown().optional()]),
  ) as object),
});

/** Checks and encodes a batch. Synchronous unless the job's schema is not. */
export function encodeBatch(
  job: AnyJob | string,
  inputs: readonly unknown[],
  options: object,
  maxBytes: number,
): EncodedBatch | Promise<EncodedBatch> {
  const checked = validate(optionsSchema, options, 'enqueueBatch');
  const { name, idempotencyKey, context, onSuccess, onFailure, onFinish, ...settings } = checked;
  const encode = createEncoder(job, settings, maxBytes);
  const jobName = typeof job === 'string' ? job : job.name;
  const events = batchEvents.filter((event) => checked[event] != null);
  const batch = {
    name: name ?? jobName,
    jobName,
    key: idempotencyKey ?? undefined,
    context: encodeJson(context, { what: 'input', maxBytes }),
    events,
  };
  // They go by name, because their hints may depend on the summary. This one stands in for a sponsor to price them by.
  function completionOf(event: BatchEvent, total: number): EncodedJob {
    const failed = event === 'onFailure' ? total : 0;
    const status = failed > 0 ? 'failed' : 'completed';
    const counts = { total, completed: total - failed, failed, cancelled: 0 };
    const summary: BatchSummary = {
      batchId: '0',
      name: batch.name,
      status,
      ...counts,
      context: context ?? null,
    };
    return createEncoder(checked[event] as string, {}, Number.POSITIVE_INFINITY)(summary) as EncodedJob;
  }
  const finish = (members: EncodedJob[]) => ({
    ...batch,
    jobs: members.concat(events.map((event) => completionOf(event, members.length))),
  });
  const members = encodeAll(encode, inputs, 'enqueueBatch');
  return members instanceof Promise ? members.then(finish) : finish(members);
}

/**
 * The batch with the jobs that a sponsor gave back. A batch is made whole or not at all, so the keys that a sponsor
 * gives its jobs, to make a repeated call harmless, become one key of the batch.
 */
export function withSponsoredJobs(batch: EncodedBatch, jobs: EncodedJob[]): EncodedBatch {
  const keys = jobs.filter((job) => job.keyed).map((job) => readSpec(job).idempotencyKey);
  return {
    ...batch,
    key: batch.key ?? (keys.length > 0 ? createHash('sha256').update(keys.join()).digest('hex') : undefined),
    jobs: jobs.map((job) => (job.keyed ? amendSpec(job, { idempotencyKey: undefined }) : job)),
  };
}

/** Stores a batch. `run` must be in a transaction. */
export async function storeBatch(
  { events, jobs, context, ...batch }: EncodedBatch,
  run: RunStatement,
): Promise<Enqueued> {
  const size = jobs.length - events.length;
  const completions = Object.fromEntries(
    events.map((event, index) => [event, readSpec(jobs[size + index] as EncodedJob)]),
  );
  const [first = [], ...rest] = splitIntoStatements(jobs.slice(0, size), jobWrite.charactersOf);
  const members = '$2::text::json, $3::text::int[], $4::text::json';

  const stored = readEnqueued(
    await run({
      text: `select weir.store_batch($1::text::json, ${members})::text`,
      values: [
        `{"context":${context},${JSON.stringify({ ...batch, completions }).slice(1)}`,
        ...insertValues(first),
      ],
    }),
  );
  for (const more of stored.created ? rest : []) {
    await run({
      text: `select weir.extend_batch($1::text::bigint, ${members})::text`,
      values: [stored.id, ...insertValues(more)],
    });
  }
  return stored;
}
