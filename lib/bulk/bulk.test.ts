import { expect, test } from 'vitest';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { defineJob } from '../jobs/define.ts';
import { operations } from '../operations/index.ts';
import { bulkResumer } from './drive.ts';
import { recordBulkAction } from './records.ts';

const idle = defineJob('idle', { run() {} });

test('an action keeps to the jobs that were counted, however often it is asked for', async () => {
  const { weir, counted, as } = await setUpOperations();
  const tags = (n: number) => [n % 2 ? 'odd' : 'even'];
  const [{ id: early }] = await weir.enqueueMany(idle, [...Array(9).keys()], { tags });
  await weir.jobs.cancel({ tag: 'odd' });
  expect(await weir.bulk.preview('cancel', { tag: 'even' })).toMatchObject({ count: 5, exact: true });
  const { count, cutoff } = await weir.bulk.preview('delete', { state: 'cancelled' });
  expect(count).toBe(4);
  await weir.jobs.cancel(early);

  const start = () => weir.bulk.delete({ state: 'cancelled' }, { cutoff });
  const [first, second] = await Promise.all([start(), start()]);
  await expect.poll(() => weir.bulk.get(first.id)).toMatchObject({ status: 'completed', count: 4, total: 4 });
  expect([second.id, (await start()).id]).toEqual([first.id, first.id]);
  await counted({ cancelled: 1, waiting: 4 });

  await expect(weir.bulk.cancel({})).rejects.toThrow('all: true');
  await expect(weir.bulk.cancel({ hide: [] })).rejects.toThrow('all: true');
  await expect(weir.bulk.cancel({ all: true }, { cutoff: 'x' })).rejects.toThrow("a preview's cutoff");
  await expect(as('operator')(operations.bulk.delete, { all: true })).rejects.toThrow('admin');
});

test('an abandoned action is taken up where it was, and does nothing more once it is stopped', async () => {
  const { weir, sql, counted, call } = await setUpOperations();
  await weir.enqueueMany(idle, Array(5000).fill(null));
  const context = { sql, actor: { name: 'ada', role: 'operator' }, action: 'bulk.cancel' } as const;
  const { id } = await recordBulkAction(context, 'cancel', { filter: { state: 'waiting' } });
  const abandon = () => sql`update weir.bulk_actions set updated_at = now() - interval '1 minute'`;
  const [one, another] = [bulkResumer(), bulkResumer()];
  for (const resume of [one, another]) {
    await abandon();
    await resume(sql);
  }
  await one(sql);
  expect(await weir.bulk.stop(id)).toMatchObject({ status: 'stopped', count: 4000, total: 5000 });
  while (await another(sql));
  await counted({ cancelled: 4000, waiting: 1000 });
  await expect(weir.bulk.stop(id)).rejects.toThrow('already stopped');
  expect((await call(operations.audit.list)).items).toMatchObject([
    { action: 'bulk.stop' },
    { action: 'bulk.cancel', actor: 'ada', after: { count: 4000 } },
  ]);
});

test('a retry that is asked for while the same one runs joins it', async () => {
  const { weir, sql } = await setUpOperations();
  await weir.enqueueMany(idle, [1, 2, 3], { delay: '1h' });
  const context = { sql, actor: { name: 'ada', role: 'operator' }, action: 'bulk.retry' } as const;
  const { id } = await recordBulkAction(context, 'retry', { filter: { state: 'scheduled' } });
  expect(await weir.jobs.retry({ state: 'scheduled' })).toEqual({ count: 3 });
  expect((await weir.bulk.list()).items).toMatchObject([{ id, status: 'completed' }]);
  expect(await weir.jobs.retry({ state: 'scheduled' })).toEqual({ count: 0 });
});
