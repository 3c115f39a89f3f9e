import { expect, test } from 'vitest';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { defineJob } from '../jobs/define.ts';
import { operations } from '../operations/index.ts';
import { pruneTriage } from './fold.ts';

test('a cause ignores ids and numbers, and nothing else', async () => {
  const { sql } = await setUpOperations();
  const alike = [
    ['Order 7 was not found', 'Order 1,204,511 was not found', 'Order 404 was not found'],
    [
      'User 7 was not found',
      'User ada.l+x@example.com was not found',
      'User cus_NffrFeUfNVHib was not found',
    ],
    ['No row 0b7cdd1e-abcd-4bde-9c1f-aaaaaaaaaaaa', 'No row deadbeef1', 'No row -12.5'],
    ['connect ETIMEDOUT 10.0.0.7:443', 'connect ETIMEDOUT 192.168.11.200:8080'],
    ['connect ECONNREFUSED 10.0.0.7:443'],
    ['Request failed with status code 503 after 20ms', 'Request failed with status code 503 after 1.5s'],
    ['Request failed with status code 401 after 20ms'],
    ['GET https://api.shop.com/users/ada?x=y failed', 'GET https://api.shop.com/users/bob failed'],
    ['GET https://mail.shop.com/users/ada failed'],
    ['Expired at 2030-01-31T09:00:00.000Z', 'Expired at 2029-12-01 23:59:59+01:00'],
    ['Missing 1, 2, 3', 'Missing 9'],
    ["Cannot read properties of undefined (reading 'name')"],
    ["Cannot read properties of undefined (reading 'email')"],
    ['الطلب 12 غير موجود 🚚', 'الطلب 9931 غير موجود 🚚'],
    [1, 123456].map((id) => `Job ${id}: ${'very long '.repeat(40)}`.slice(0, 300)),
    [''],
  ];
  const causes = await Promise.all(
    alike.map((messages) => sql`select distinct weir.cause_of('q', 'n', unnest(${messages}::text[])) as id`),
  );
  expect(alike.filter((_, index) => causes[index].length > 1)).toEqual([]);
  expect(new Set(causes.map(([{ id }]) => id)).size).toBe(alike.length);
});

test('causes count their failed jobs through failing, retrying, deleting and pruning', async () => {
  const { weir, sql, work, counted, call } = await setUpOperations();
  let broken = true;
  const run = (n: number) => {
    if (broken) throw new Error(n < 30 ? `Invoice ${n} is locked` : `503 from shard ${n}`);
  };
  const [sync, other] = ['sync', 'other'].map((name) => defineJob(name, { maxAttempts: 1, run }));
  await weir.enqueueMany(sync, [...Array(35).keys()]);
  await weir.enqueueMany(other, [1, 2]);
  await work({ jobs: [sync, other] });
  await counted({ failed: 37 });
  const sizes = async (filter = {}) => (await weir.failures.list(filter)).items.map((cause) => cause.jobs);
  expect(await sizes()).toEqual([30, 5, 2]);
  expect(await sizes({ name: 'other' })).toEqual([2]);
  expect(await sizes({ search: 'SHARD' })).toEqual([5]);

  for (const sort of ['most', 'latest'] as const) {
    const first = await weir.failures.list({ sort, limit: 2 });
    const rest = await weir.failures.list({ sort, cursor: first.nextCursor });
    expect([...first.items, ...rest.items].map((cause) => cause.jobs).sort()).toEqual([2, 30, 5]);
  }

  const [locked, shard] = (await weir.failures.list()).items;
  const [{ id: release }] = await sql`select id from weir.releases`;
  expect(locked).toMatchObject({
    name: 'sync',
    queue: 'default',
    firstRelease: release,
    lastRelease: release,
  });
  expect(locked.trend.reduce((sum, count) => sum + count)).toBe(30);
  const detail = await weir.failures.get(locked.id);
  expect(detail.latest.error.stack).toMatch(/Invoice \d+ is locked/);
  expect((await weir.jobs.get(detail.latest.jobId)).cause).toBe(locked.id);
  expect((await weir.jobs.list({ cause: shard.id })).items).toHaveLength(5);
  expect((await weir.jobs.list({ cause: shard.id, name: 'other' })).items).toEqual([]);

  expect(await weir.failures.retry(locked.id)).toEqual({ count: 30 });
  await counted({ failed: 37 });
  const [again] = (await weir.failures.list()).items;
  expect(again).toMatchObject({ id: locked.id, jobs: 30, firstSeenAt: locked.firstSeenAt });
  expect(again.trend.reduce((sum, count) => sum + count)).toBe(60);

  broken = false;
  expect(await weir.failures.retry(locked.id, { sample: 4 })).toEqual({ count: 4 });
  await counted({ completed: 4 });
  expect(await weir.jobs.delete({ cause: shard.id })).toEqual({ count: 5 });
  expect(await sizes()).toEqual([26, 2]);
  expect(await weir.failures.get(shard.id)).toMatchObject({ jobs: 0, latest: null });
  expect((await weir.bulk.list()).items[0].description).toMatch(
    /^jobs with cause “sync: 503 from shard \d+”$/,
  );
  const labels = ['30 sync jobs retried', '4 sync jobs retried', '5 sync jobs deleted'];
  const marked = async (input) =>
    (await call(operations.metrics.get, input)).changes.map(({ label }) => label);
  expect(await marked({ queue: 'default' })).toEqual(labels);
  expect(await marked({ handler: 'other' })).toEqual([]);

  await sql`
    insert into weir.footprints (name, bucket, runs, total_ms, alone_bytes)
    values ('other', now() - interval '1 second', 1, 1, 5e9)`;
  const ofOther = () => call(operations.metrics.get, { handler: 'other' });
  await expect
    .poll(async () => (await ofOther()).handlers)
    .toMatchObject([{ name: 'other', failed: 2, completed: 0, memory: { bytes: 5e9, estimated: false } }]);
  expect((await ofOther()).points.reduce((sum, point) => sum + point.failed, 0)).toBe(2);

  await sql`update weir.finished set finished_at = finished_at - interval '40 days'`;
  await sql`select weir.prune_jobs(1000)`;
  expect(await sizes()).toEqual([]);
  await sql`update weir.causes set last_seen_at = now() - interval '40 days' where id = ${shard.id}`;
  await pruneTriage(sql);
  expect(await weir.failures.get(shard.id)).toBeNull();
  expect(await weir.failures.get(locked.id)).not.toBeNull();
  await expect(weir.failures.retry(shard.id)).rejects.toMatchObject({ code: 'not_found' });
});
