import type { Fragment } from 'postgres';
import { oneOf } from '../config/fields.ts';
import { optionsObject } from '../config/validate.ts';
import type { Queryable } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import { nameSchema } from '../jobs/hints.ts';
import { locatedJobs, summaryColumns } from '../jobs/summary.ts';
import type { JobSummary, Page } from '../jobs/types.ts';
import { jobId, typedId, typedText } from '../operations/fields.ts';
import { defineOperation } from '../operations/operation.ts';
import { pageFields, pageOf } from '../operations/paging.ts';
import { inSnapshot } from '../operations/snapshot.ts';
import { type Batch, batchStatuses, memberStates } from './types.ts';

/** A batch's id. */
export const batchId = typedId("a batch's");

function batchesWhere(sql: Queryable, condition: Fragment) {
  return sql<Batch[]>`
    select id, name, job_name, status, total, total - completed - failed - cancelled as pending, completed, failed,
      cancelled, coalesce((completed + failed + cancelled)::float8 / nullif(total, 0), 1) as progress,
      created_at, cancelled_at, finished_at,
      array_to_json(array(
        select json_build_object('event', key, 'name', value -> 'name', 'jobId', completion_ids -> key)
        from jsonb_each(completion_specs) order by key = 'onFinish', key desc
      )) as completion_jobs
    from weir.batches where ${condition}`;
}

/** A batch as it is now. */
export async function readBatch(sql: Queryable, id: string): Promise<Batch> {
  const [batch] = await batchesWhere(sql, sql`id = ${id}`);
  if (batch) return batch;
  throw new WeirError('not_found', `There is no batch ${id}. It may have been pruned after it finished.`);
}

/** One batch. */
export const getBatch = defineOperation({
  name: 'batches.get',
  role: 'viewer',
  input: optionsObject({ id: batchId }),
  run: ({ sql }, { id }) => readBatch(sql, id),
});

/** Batches, newest first. */
export const listBatches = defineOperation({
  name: 'batches.list',
  role: 'viewer',
  input: optionsObject({
    status: oneOf(batchStatuses).optional(),
    name: nameSchema.optional(),
    search: typedText(200).optional(),
    ...pageFields(jobId),
  }),
  async run({ sql }, { status, name, search, cursor, limit }): Promise<Page<Batch>> {
    const rows = await batchesWhere(
      sql,
      sql`
        ${status ? sql`status = ${status}` : sql`true`} ${name ? sql`and name = ${name}` : sql``}
        ${search ? sql`and strpos(lower((name || ' ' || job_name) collate "default"), lower(${search})) > 0` : sql``}
        ${cursor ? sql`and id < ${cursor}` : sql``}
        order by id desc limit ${limit + 1}`,
    );
    return pageOf(rows, limit, (batch) => batch.id);
  },
});

/** A batch's members that are still kept, in the order of their inputs. */
export const listMembers = defineOperation({
  name: 'batches.jobs',
  role: 'viewer',
  input: optionsObject({
    id: batchId,
    state: oneOf(memberStates).optional(),
    ...pageFields(jobId),
  }),
  run: ({ sql }, { id, state, cursor, limit }): Promise<Page<JobSummary>> =>
    inSnapshot(sql, async (tx) => {
      await readBatch(tx, id);
      // Comparing whole rows leaves the planner only the index that reaches the page at once.
      const members = await tx<{ jobId: string }[]>`
        select job_id from unnest(${state ? [state] : [...memberStates]}::text[]) wanted, lateral (
          select job_id from weir.batch_members
          where (batch_id, state, job_id) > (${id}::bigint, wanted, ${cursor ?? '0'}::bigint)
            and batch_id = ${id} and state <= wanted
          order by batch_id, state, job_id limit ${limit + 1}
        ) member
        order by job_id limit ${limit + 1}`;
      const ids = members.map((member) => member.jobId);
      const jobs = await tx<
        JobSummary[]
      >`select ${summaryColumns(tx)} from ${locatedJobs(tx, ids)} j order by j.id`;
      return pageOf(jobs, limit, (job) => job.id);
    }),
});
