import { z } from 'zod';
import { recordChange } from '../audit/record.ts';
import { optionsObject } from '../config/validate.ts';
import { underAdmissionLock } from '../db/connect.ts';
import { runOn } from '../db/statement.ts';
import { WeirError } from '../errors.ts';
import type { Enqueued } from '../jobs/enqueue.ts';
import { jobNameSchema } from '../jobs/hints.ts';
import { readInputLimit } from '../jobs/input-limit.ts';
import { defineOperation, type OperationContext } from '../operations/operation.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { counted } from '../operations/wording.ts';
import { encodeBatch, storeBatch } from './enqueue.ts';
import { sweepOn } from './maintenance.ts';
import { batchId, getBatch, listBatches, listMembers, readBatch } from './read.ts';
import type { Batch } from './types.ts';

/** Begins a sweep, with its audit entry, and sees it through. If this process dies, maintenance does. */
async function sweep(
  context: OperationContext,
  { id, name, status, pending, failed, cancelled }: Batch,
  kind: 'cancel' | 'retry' | 'resume',
  outcome: string,
): Promise<Batch> {
  const { sql } = context;
  const entry = recordChange(sql, context, {
    kind: 'batch',
    target: id,
    summary: `batch ${name} ${id}: ${outcome}`,
    before: { status, pending, failed, cancelled },
    after: null,
    source: sql`from sweep where begun`,
  });
  const statement = sql<{ begun: boolean }[]>`
    with sweep as materialized (select weir.begin_sweep(${id}, ${kind}) as begun), entry as (${entry})
    select begun from sweep`;
  if (!onlyRow(await underAdmissionLock(sql, statement)).begun) {
    throw new WeirError('conflict', `Batch ${id} has finished, so there is nothing to cancel.`);
  }
  while (await sweepOn(sql, id));
  return readBatch(sql, id);
}

const cancel = defineOperation({
  name: 'batches.cancel',
  role: 'operator',
  input: optionsObject({ id: batchId }),
  async run(context, { id }): Promise<Batch> {
    const batch = await readBatch(context.sql, id);
    return sweep(context, batch, 'cancel', `${counted(batch.pending, 'job')} cancelled`);
  },
});

const retry = defineOperation({
  name: 'batches.retry',
  role: 'operator',
  input: optionsObject({ id: batchId, cancelled: z.boolean('must be true or false').default(false) }),
  async run(context, { id, cancelled }): Promise<Batch> {
    const batch = await readBatch(context.sql, id);
    const states = cancelled ? ['failed', 'cancelled'] : ['failed'];
    const { kept } = onlyRow(
      await context.sql<{ kept: number }[]>`
        select count(*)::int as kept from weir.batch_members where batch_id = ${id} and state = any (${states}::text[])`,
    );
    if (kept > 0)
      return sweep(context, batch, cancelled ? 'resume' : 'retry', `${counted(kept, 'job')} retried`);

    const gone = batch.failed + (cancelled ? batch.cancelled : 0) > 0;
    const advice = gone
      ? ' They have been deleted or pruned.'
      : batch.cancelled > 0
        ? ' To run its cancelled jobs, set the option `cancelled`.'
        : '';
    throw new WeirError('conflict', `Batch ${id} has no ${states.join(' or ')} jobs to retry.${advice}`);
  },
});

/** Its inputs stay out of the audit log, which viewers can read. */
const enqueue = defineOperation({
  name: 'batches.enqueue',
  role: 'operator',
  input: optionsObject({
    job: jobNameSchema,
    inputs: z.array(z.unknown(), 'must be an array'),
    options: z.record(z.string(), z.unknown(), 'must be an object').optional(),
  }),
  async run(context, { job, inputs, options = {} }): Promise<Enqueued> {
    const encoded = await encodeBatch(job, inputs, options, await readInputLimit(context.sql));
    return context.sql.begin(async (tx) => {
      const batch = await storeBatch(encoded, runOn(tx));
      if (!batch.created) return batch;
      await recordChange(tx, context, {
        kind: 'batch',
        target: batch.id,
        summary: `batch ${encoded.name} ${batch.id} enqueued with ${counted(inputs.length, 'job')}`,
        before: null,
        after: { name: encoded.name, job, total: inputs.length },
      });
      return batch;
    });
  },
});

/** Everything that can be done with batches. */
export const batchOperations = {
  get: getBatch,
  list: listBatches,
  jobs: listMembers,
  enqueue,
  cancel,
  retry,
};
