import { z } from 'zod';
import { recordChange } from '../audit/record.ts';
import { oneOf } from '../config/fields.ts';
import { optionsObject } from '../config/validate.ts';
import { WeirError } from '../errors.ts';
import { filterFields } from '../jobs/filter.ts';
import { type JobVerb, jobVerbs, type Page } from '../jobs/types.ts';
import { jobActions } from '../jobs/verbs.ts';
import { typedNumber } from '../operations/fields.ts';
import { defineOperation } from '../operations/operation.ts';
import { encodeCursor, pageFields, pageOf } from '../operations/paging.ts';
import { counted } from '../operations/wording.ts';
import { startBulkAction } from './drive.ts';
import { bulkColumns, ending, readBulkAction } from './records.ts';
import { actionFilterFields, countSelection, cutoffField, select, takeCutoff } from './select.ts';
import type { BulkAction, BulkPreview } from './types.ts';

const idRule = "must be a bulk action's id, which is a string of digits such as '7'";
const actionId = z
  .string(idRule)
  .trim()
  .regex(/^\d{1,18}$/, idRule);

/** How many jobs to take, of those that match. */
export const sampleField = typedNumber(1, 1_000_000).optional();

const countingMs = 2000;

const preview = defineOperation({
  name: 'bulk.preview',
  role: 'viewer',
  input: optionsObject({ verb: oneOf(jobVerbs), ...filterFields }),
  async run(context, { verb, ...filter }): Promise<BulkPreview> {
    const cutoff = await takeCutoff(context.sql);
    const selection = select(context, verb, { ...filter, all: true }, cutoff);
    const { count, exact } = await countSelection(context.sql, selection, countingMs);
    return { count, exact, cutoff: encodeCursor({ ...cutoff, total: exact ? count : null }) };
  },
});

const defineStart = (verb: JobVerb) =>
  defineOperation({
    name: `bulk.${verb}`,
    role: jobActions[verb].role,
    input: optionsObject({ ...actionFilterFields, sample: sampleField, cutoff: cutoffField }),
    run: (context, { sample, cutoff, ...filter }) =>
      startBulkAction(context, verb, { filter, sample, cutoff }),
  });

const get = defineOperation({
  name: 'bulk.get',
  role: 'viewer',
  input: optionsObject({ id: actionId }),
  run: ({ sql }, { id }) => readBulkAction(sql, id),
});

const list = defineOperation({
  name: 'bulk.list',
  role: 'viewer',
  input: optionsObject({
    status: z
      .enum(['running', 'current'], 'must be running, or current to add those of the last 30 seconds')
      .optional(),
    ...pageFields(actionId),
  }),
  async run({ sql }, { status, cursor, limit }): Promise<Page<BulkAction>> {
    const recent = sql`or (finished_at > now() - interval '30 seconds' and id in (
      select id from weir.bulk_actions order by id desc limit 20))`;
    const rows = await sql<BulkAction[]>`
      select ${bulkColumns(sql)} from weir.bulk_actions
      where ${sql`and`.join([
        sql`true`,
        status && sql`(status = 'running' ${status === 'current' ? recent : sql``})`,
        cursor ? sql`id < ${cursor}` : false,
      ])}
      order by id desc limit ${limit + 1}`;
    return pageOf(rows, limit, (action) => action.id);
  },
});

const stop = defineOperation({
  name: 'bulk.stop',
  role: 'operator',
  input: optionsObject({ id: actionId }),
  run: (context, { id }): Promise<BulkAction> =>
    context.sql.begin(async (tx) => {
      const [stopped] = await tx<BulkAction[]>`
        update weir.bulk_actions set ${ending(tx, 'stopped')} where id = ${id} and status = 'running'
        returning ${bulkColumns(tx)}`;
      if (!stopped) {
        const { status } = await readBulkAction(tx, id);
        throw new WeirError('conflict', `Bulk action ${id} has already ${status}.`);
      }
      await recordChange(tx, context, {
        kind: 'bulk_action',
        target: id,
        summary: `${stopped.verb} of ${stopped.description} stopped after ${counted(stopped.count, 'job')}`,
        before: { status: 'running' },
        after: { status: 'stopped', count: stopped.count },
      });
      return stopped;
    }),
});

/** Counting, starting, watching and stopping actions that run in the background. */
export const bulkOperations = {
  preview,
  retry: defineStart('retry'),
  cancel: defineStart('cancel'),
  delete: defineStart('delete'),
  get,
  list,
  stop,
};
