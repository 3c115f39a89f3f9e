import { z } from 'zod';
import { recordChange } from '../audit/record.ts';
import { optionsObject } from '../config/validate.ts';
import { defineOperation } from '../operations/operation.ts';
import { type Enqueued, enqueueByName } from './enqueue.ts';
import { jobNameSchema } from './hints.ts';

/** Enqueues a job by hand. Its input and keys stay out of the audit log, which viewers can read. */
export const submitJob = defineOperation({
  name: 'jobs.enqueue',
  role: 'operator',
  input: optionsObject({
    name: jobNameSchema,
    input: z.unknown().optional(),
    options: z.record(z.string(), z.unknown(), 'must be an object').optional(),
  }),
  run: (context, { name, input, options = {} }): Promise<Enqueued> =>
    context.sql.begin(async (tx) => {
      const job = await enqueueByName(tx, name, input, options);
      if (!job.created) return job;
      await recordChange(tx, context, {
        kind: 'job',
        target: job.id,
        summary: `${name} ${job.id} enqueued`,
        before: null,
        after: { name, options: { ...options, idempotencyKey: undefined, uniqueKey: undefined } },
      });
      return job;
    }),
});
