import { z } from 'zod';
import { runBulkAction } from '../bulk/drive.ts';
import { readBulkMarkers } from '../bulk/markers.ts';
import { sampleField } from '../bulk/operations.ts';
import { optionsObject } from '../config/validate.ts';
import type { Queryable, Sql } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import { causeId, filterFields } from '../jobs/filter.ts';
import type { Page } from '../jobs/types.ts';
import { perMinute, readFrame } from '../metrics/frame.ts';
import { chartRange, typedText } from '../operations/fields.ts';
import { defineOperation } from '../operations/operation.ts';
import { pageFields, pageOf } from '../operations/paging.ts';
import { inSnapshot } from '../operations/snapshot.ts';
import { foldCauses } from './fold.ts';
import { causeColumns, readCauses, readTrends } from './read.ts';
import { type Cause, type CauseDetail, type CauseSummary, causeOrders } from './types.ts';

const trendParts = 30;

async function readCause(sql: Queryable, id: string): Promise<Cause> {
  const [cause] = await sql<Cause[]>`select ${causeColumns(sql)} from weir.causes where id = ${id}`;
  if (!cause) throw new WeirError('not_found', `There is no cause ${id}. \`weir failures list\` shows them.`);
  return cause;
}

/** Refuses an id that names no cause, which as a filter would only match nothing. */
export async function requireCause(sql: Sql, id: string): Promise<void> {
  await foldCauses(sql);
  await readCause(sql, id);
}

const list = defineOperation({
  name: 'failures.list',
  role: 'viewer',
  input: optionsObject({
    queue: filterFields.queue,
    name: filterFields.name,
    hide: filterFields.hide,
    search: typedText(200).optional(),
    sort: z.enum(causeOrders, `must be ${causeOrders.join(' or ')}`).default('most'),
    range: chartRange,
    ...pageFields(z.tuple([z.string().regex(/^\d{1,17}$/), causeId])),
  }),
  async run({ sql }, { cursor, limit, range, ...query }): Promise<Page<CauseSummary>> {
    await foldCauses(sql);
    return inSnapshot(sql, async (tx) => {
      const [causes, frame] = await Promise.all([
        readCauses(tx, { ...query, after: cursor, limit: limit + 1 }),
        readFrame(tx, range),
      ]);
      const { items, nextCursor } = pageOf(causes, limit, ({ rank, id }) => [rank, id]);
      const ids = items.map(({ id }) => id);
      const trends = await readTrends(tx, ids, frame, trendParts);
      return {
        items: items.map(({ rank, ...cause }) => ({ ...cause, trend: trends.get(cause.id) ?? [] })),
        nextCursor,
      };
    });
  },
});

const get = defineOperation({
  name: 'failures.get',
  role: 'viewer',
  input: optionsObject({ id: causeId, range: chartRange }),
  async run({ sql }, { id, range }): Promise<CauseDetail> {
    await foldCauses(sql);
    return inSnapshot(sql, async (tx) => {
      const [cause, frame] = await Promise.all([readCause(tx, id), readFrame(tx, range)]);
      const { since, width, starts } = frame;
      const [trends, changes, [latest = null]] = await Promise.all([
        readTrends(tx, [id], frame, starts.length),
        readBulkMarkers(tx, { cause: id, queue: cause.queue, name: cause.name }, new Date(since * 1000)),
        tx<NonNullable<CauseDetail['latest']>[]>`
          select job_id, (select error from weir.attempts where job_id = f.job_id order by id desc limit 1)
          from weir.failures f where cause = ${id} order by finished_at desc, job_id desc limit 1`,
      ]);
      const countAt = (at: number) => trends.get(id)?.[(at - since) / width] ?? 0;
      const points = starts.map((at) => ({
        at: new Date(at * 1000),
        failedPerMinute: perMinute(frame, at, countAt),
      }));
      return { ...cause, latest, bucketMs: width * 1000, points, changes: changes.toReversed() };
    });
  },
});

const retry = defineOperation({
  name: 'failures.retry',
  role: 'operator',
  input: optionsObject({ id: causeId, sample: sampleField }),
  async run(context, { id, sample }): Promise<{ count: number }> {
    await requireCause(context.sql, id);
    const { count } = await runBulkAction(context, 'retry', { filter: { cause: id }, sample });
    return { count };
  },
});

/** Failed jobs, grouped by cause. */
export const failureOperations = { list, get, retry };
