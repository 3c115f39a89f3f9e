import { expect, test } from 'vitest';
import { handWorker, set } from '../../e2e/support/hand-worker.ts';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { findLongWaits } from '../alerts/find/long-waits.ts';
import { countByHandler } from '../jobs/counts.ts';
import { defineJob } from '../jobs/define.ts';
import { sampleGauges } from '../metrics/maintenance.ts';
import { operations } from '../operations/index.ts';

const { groups, jobs, overview, queues } = operations;
const ask = defineJob('ask', { queue: 'providers', run() {} });
const mail = defineJob('mail', { queue: 'mail', run() {} });
const tenant = (index: number) => `Tenant:${String(index).padStart(4, '0')}`;

/** One waiting job in each of so many groups, the first the oldest, and nine more in the group 4321. */
async function crowd(count: number) {
  const stack = await setUpOperations();
  const { weir, sql } = stack;
  async function sync() {
    while ((await sql`select weir.sync_lanes() as more`)[0].more);
  }
  async function add(indexes: number[], costUnits = 1) {
    await weir.enqueueMany(ask, indexes, { concurrencyGroup: tenant, costUnits });
    await sync();
  }
  await set(sql, 'group', 'Tenant:1*', { costBudget: 5 });
  await add([...Array(count).keys(), ...Array(9).fill(4321)]);
  // A summary from the future serves however slow the test is.
  const takenIn = (interval: string) =>
    sql`update weir.lane_summary set taken_at = now() + ${interval}::text::interval`;
  const names = async (query: object) => (await stack.call(groups.list, query)).items.map(({ name }) => name);
  return { ...stack, sync, add, takenIn, names };
}

test('counts are live below 5,000 lanes, then have an age, and are live again when few are left', async () => {
  const { call, add, sql, takenIn, weir, sync, names } = await crowd(4999);
  expect(await call(jobs.counts)).not.toHaveProperty('waitingAgeMs');
  await add([4999]);
  expect(await call(jobs.counts)).toMatchObject({ waiting: 5009, waitingAgeMs: expect.any(Number) });

  await takenIn('1 hour');
  await add([7000]);
  await weir.enqueue(mail, null);
  await weir.enqueue(mail, null, { queue: 'newer', concurrencyGroup: 'newer' });
  await sync();
  expect((await call(queues.get, { name: 'providers' })).waiting).toBe(5009);
  // What has no group, a single group, lists of jobs and a bulk action's count never lag.
  expect((await call(queues.get, { name: 'mail' })).waiting).toBe(1);
  expect((await call(queues.get, { name: 'newer' })).name).toBe('newer');
  expect((await call(jobs.list, { state: 'waiting', queue: 'newer' })).items).toHaveLength(1);
  const group = await call(groups.get, { name: tenant(7000) });
  expect([group.waiting, group.waitingAgeMs]).toEqual([1, undefined]);
  expect(await names({ search: 'Tenant:7' })).toEqual([tenant(7000)]);
  expect(await call(operations.bulk.preview, { verb: 'cancel', state: 'waiting' })).toMatchObject({
    count: 5012,
    exact: true,
  });

  await takenIn('-2 seconds');
  const readings = await Promise.all([call(jobs.counts), call(jobs.counts), call(jobs.counts)]);
  expect(readings.map(({ waiting }) => waiting)).toEqual([5012, 5012, 5012]);

  await takenIn('1 hour');
  await sql`delete from weir.lanes where group_name >= ${tenant(400)}`;
  expect(await call(jobs.counts)).toEqual(expect.objectContaining({ waiting: 401 }));
  expect(await sql`select from weir.lane_summary union all select from weir.group_pages`).toHaveLength(0);
});

test('a summary gives the answers that the lanes would', async () => {
  const { call, add, sql, names, takenIn, sync } = await crowd(5200);
  await add([1500, 1500], 8);
  await sql`update weir.jobs set ready_at = now() - interval '1 hour' where group_name = ${tenant(0)}`;
  await sql`update weir.jobs set ready_at = now() - interval '30 minutes' where group_name = ${tenant(1000)}`;
  const minutes = ({ oldestWaitMs }: { oldestWaitMs: number | null }) => Math.floor(oldestWaitMs! / 60_000);

  const glance = await call(overview.get);
  expect(glance).toMatchObject({
    activeGroups: 5200,
    jobs: { waiting: 5211 },
    waitingAgeMs: expect.any(Number),
  });
  await takenIn('1 hour');
  expect(glance.busiestGroups.slice(0, 2).map(({ name }) => name)).toEqual([tenant(4321), tenant(1500)]);
  expect(glance.attention).toContainEqual(
    expect.objectContaining({ kind: 'exceeds_budget', name: tenant(1500), jobs: 2 }),
  );
  expect(minutes(glance.queues[0])).toBe(60);
  const pattern = await call(groups.get, { name: 'Tenant:1*' });
  expect([pattern.waiting, minutes(pattern), pattern.waitingAgeMs]).toEqual([1002, 30, 0]);

  const preview = (costBudget: number) => call(queues.preview, { name: 'providers', costBudget });
  expect(await preview(0)).toMatchObject({ tooCostly: 5211, estimated: false });
  expect(await preview(7)).toMatchObject({ tooCostly: 2, estimated: false });

  const all = [...Array(5200).keys()].map(tenant);
  const first = await call(groups.list, { search: '99', limit: 60 });
  const rest = await names({ search: '99', limit: 1000, cursor: first.nextCursor });
  expect([...first.items.map(({ name }) => name), ...rest]).toEqual(
    all.filter((name) => name.includes('99')),
  );
  expect(await names({ search: 'NANT:5199' })).toEqual([tenant(5199)]);
  expect(await names({ search: '321', order: 'busiest', limit: 2 })).toEqual([tenant(4321), tenant(321)]);
  expect(await sql`select waiting::int from weir.startable('{%}', '{ask}', now())`).toEqual([
    { waiting: 5211 },
  ]);

  // A new pattern is counted at once, and its paused lanes, the oldest of all, hide no other's wait.
  await set(sql, 'group', 'Tenant:0*', { paused: true });
  await sync();
  expect((await call(groups.get, { name: 'Tenant:0*' })).waiting).toBe(1000);
  await sampleGauges(sql);
  expect(
    await sql`select name, waiting::int from weir.gauges where step = 10 order by waiting desc, name limit 3`,
  ).toEqual([
    { name: '', waiting: 5211 },
    { name: 'providers', waiting: 5211 },
    { name: tenant(4321), waiting: 10 },
  ]);
  await handWorker(sql, { handlers: ['ask'] });
  const waits = await findLongWaits(sql, await countByHandler(sql), []);
  expect(waits.map(({ measure }) => Math.floor(measure! / 60_000))).toEqual([30]);
});
