import { recordChange } from '../audit/record.ts';
import { runBulkAction } from '../bulk/drive.ts';
import { actionFilterFields } from '../bulk/select.ts';
import { optionsObject } from '../config/validate.ts';
import { underAdmissionLock } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import { jobId } from '../operations/fields.ts';
import { defineOperation, type OperationContext } from '../operations/operation.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { locatedJobs, noSuchJob } from './summary.ts';
import type { JobState, JobVerb } from './types.ts';
import { applyAction, jobActions } from './verbs.ts';

const target = optionsObject({
  id: jobId.optional(),
  filter: optionsObject(actionFilterFields).optional(),
}).refine(
  ({ id, filter }) => (id === undefined) !== (filter === undefined),
  'needs either an id or a filter',
);

function defineAction(verb: JobVerb) {
  return defineOperation({
    name: `jobs.${verb}`,
    role: jobActions[verb].role,
    input: target,
    async run(context, { id, filter = {} }): Promise<{ count: number }> {
      if (id !== undefined) return { count: await actOnJob(context, verb, id) };
      return { count: (await runBulkAction(context, verb, { filter })).count };
    },
  });
}

async function actOnJob(context: OperationContext, verb: JobVerb, id: string): Promise<number> {
  const { sql } = context;
  const action = jobActions[verb];
  // The job may move on between the look and the change; the next look then says where it went.
  for (let looks = 0; looks < 5; looks += 1) {
    const [job] = await sql<{ state: JobState; name: string; queue: string; cancelling: boolean }[]>`
      select state, name, queue, exists (select from weir.cancellations where job_id = j.id) as cancelling
      from ${locatedJobs(sql, [id])} j`;
    if (!job) throw noSuchJob(id);
    const { state, name, queue, cancelling } = job;
    if (!action.states.includes(state)) {
      throw new WeirError(
        'conflict',
        `Job ${id} is ${state}, so it cannot be ${action.done}. ${action.advice}`,
      );
    }
    if (verb === 'cancel' && cancelling) {
      throw new WeirError('conflict', `Job ${id} is already cancelled, and stops when its handler ends.`);
    }
    const entry = recordChange(sql, context, {
      kind: 'job',
      target: id,
      summary: `${name} ${id} ${action.done}`,
      before: { name, queue, state },
      after: action.leaves && { name, queue, state: action.leaves },
      source: sql`from changed where count > 0`,
    });
    const statement = sql<{ count: number }[]>`
      with changed as (${applyAction(sql, verb, [id], sql`state = ${state}`)}), entry as (${entry})
      select count from changed`;
    const { count } = onlyRow(await underAdmissionLock(sql, statement));
    if (count > 0) return count;
  }
  throw new WeirError('conflict', `Job ${id} kept changing state and was not ${action.done}. Try again.`);
}

/** Gives finished jobs fresh attempts, or runs scheduled ones now. A filter with no state means failed jobs. */
export const retryJobs = defineAction('retry');

/** Cancels unfinished jobs. A running one is aborted, and keeps its slot until its handler ends. */
export const cancelJobs = defineAction('cancel');

/** Removes jobs and their history for good. */
export const deleteJobs = defineAction('delete');
