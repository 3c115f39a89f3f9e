import { z } from 'zod';
import { recordChange } from '../audit/record.ts';
import { optionsObject, show } from '../config/validate.ts';
import { runOn, writeItems } from '../db/statement.ts';
import { WeirError } from '../errors.ts';
import { typedText } from '../operations/fields.ts';
import { defineOperation } from '../operations/operation.ts';
import { counted } from '../operations/wording.ts';
import { createEncoder, encodeAll } from './enqueue-encode.ts';
import { type Enqueued, jobWrite, readEnqueued } from './enqueue-statement.ts';
import { jobNameSchema } from './hints.ts';
import { readPath } from './input-filter.ts';
import { readInputLimit } from './input-limit.ts';
import { keyNames } from './keys.ts';

/** An input without its key is refused: it would silently be enqueued again each time. */
const keyAt = (path: string) => (input: unknown) => {
  const key = readPath(path).reduce(
    (parent, name) => (parent as Record<string, unknown> | null)?.[name],
    input,
  );
  if (typeof key === 'string' || typeof key === 'number') return key;
  throw new Error(`its field ${path} must be text or a number; got ${show(key)}.`);
};

/** Enqueues a job for each input, all or none. Each one's keys are read from a field of its input. */
export const submitJobs = defineOperation({
  name: 'jobs.enqueueMany',
  role: 'operator',
  input: optionsObject({
    name: jobNameSchema,
    inputs: z.array(z.unknown(), 'must be an array'),
    options: z.record(z.string(), z.unknown(), 'must be an object').optional(),
    idempotencyKeyFrom: typedText(200).min(1, 'must name a field').optional(),
    uniqueKeyFrom: typedText(200).min(1, 'must name a field').optional(),
  }),
  async run(context, { name, inputs, options = {}, ...fields }): Promise<Enqueued[]> {
    const settings = { ...options };
    for (const key of keyNames) {
      if (options[key] != null) {
        const message = `One ${key} would make all these inputs one job. Name the field that holds each one's key, with ${key}From.`;
        throw new WeirError('invalid', message);
      }
      const path = fields[`${key}From`];
      if (path !== undefined) settings[key] = keyAt(path);
    }
    const encoded = await encodeAll(createEncoder(name, settings, await readInputLimit(context.sql)), inputs);
    if (encoded.length === 0) return [];

    return context.sql.begin(async (tx) => {
      const jobs = (await writeItems(runOn(tx), jobWrite, encoded)).map(readEnqueued);
      const count = jobs.filter((job) => job.created).length;
      if (count === 0) return jobs;
      await recordChange(tx, context, {
        kind: 'job',
        target: null,
        summary: `${counted(count, `${name} job`)} enqueued`,
        before: null,
        after: { name, options, count },
      });
      return jobs;
    });
  },
});
