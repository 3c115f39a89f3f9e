import { z } from 'zod';
import { recordChange } from '../audit/record.ts';
import { optionsObject } from '../config/validate.ts';
import { underAdmissionLock } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import { jobId } from '../operations/fields.ts';
import { defineOperation } from '../operations/operation.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { readInputLimit } from './input-limit.ts';
import { encodeJson } from './json.ts';
import { masked } from './mask.ts';
import { editable, locatedJobs, noSuchJob } from './summary.ts';
import type { JobState } from './types.ts';

interface Found {
  name: string;
  queue: string;
  state: JobState;
  editable: boolean;
  runId: string | null;
}

/** Gives a finished or scheduled job another input and runs it now. A worker checks that and derives its hints. */
export const editJob = defineOperation({
  name: 'jobs.edit',
  role: 'operator',
  input: optionsObject({
    id: jobId,
    input: z.unknown().refine((input) => input !== undefined, 'must be the new input, or null for none'),
  }),
  async run(context, { id, input }): Promise<{ count: number }> {
    const { sql } = context;
    const [job] = await sql<Found[]>`
      select name, queue, state, run_id, ${editable(sql)} as editable from ${locatedJobs(sql, [id])} j`;
    if (!job) throw noSuchJob(id);
    const { name, queue, state } = job;
    if (!job.editable) {
      const owner = job.runId ? `run ${job.runId}` : 'the job that failed';
      throw new WeirError('conflict', `Job ${id} takes its input from ${owner}, so that cannot be edited.`);
    }
    const json = encodeJson(input, { what: 'input', maxBytes: await readInputLimit(sql) });
    // Putting the secret back would let an operator have it sent to an address of their choosing.
    if (json.includes(JSON.stringify(masked))) {
      const message = `The input holds "${masked}" in place of a secret. Type the real value, or ask an admin to edit it.`;
      throw new WeirError('invalid', message);
    }

    const entry = recordChange(sql, context, {
      kind: 'job',
      target: id,
      summary: `${name} ${id} retried with an edited input`,
      before: { name, queue, state },
      after: { name, queue, state: 'waiting' },
      source: sql`from changed where edited`,
    });
    const statement = sql<{ edited: boolean }[]>`
      with changed as (select weir.edit_job(${id}, ${json}::text::json) as edited), entry as (${entry})
      select edited from changed`;
    if (onlyRow(await underAdmissionLock(sql, statement)).edited) return { count: 1 };
    const why = state === 'scheduled' ? 'waiting for a worker to check it' : state;
    throw new WeirError('conflict', `Job ${id} is ${why}, so its input cannot be edited. Cancel it first.`);
  },
});
