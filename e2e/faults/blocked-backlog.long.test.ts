import { expect, test } from 'vitest';
import type { Sql } from '../../lib/db/connect.ts';
import { handWorker } from '../support/hand-worker.ts';
import { type App, createApp } from '../support/scripted/app.ts';
import { now } from '../support/scripted/trace.ts';

const slow = { timeout: 180_000 };
const settings = {
  jobs: { job: {}, unknown: {} },
  groups: { 'full:*': { concurrencyLimit: 1 }, 'small:*': { costBudget: 1 } },
};

/** Starts a worker with no handler for `unknown`, and fills the group `full:1`. */
async function startApp() {
  const app = await createApp(settings);
  const occupant = await app.enqueue('job', 'until go', { concurrencyGroup: 'full:1' });
  app.work([], { settings: { jobs: { job: {} } } });
  await app.started(occupant);
  return app;
}

/** The rows and pages that claiming one free job reads. Unlike its time, they do not depend on the machine. */
async function claimEffort(app: App) {
  const tx = await app.sql.reserve();
  const readSoFar = async () => {
    const [row] = await tx<{ rows: number; pages: number }[]>`
      select sum(pg_stat_get_xact_tuples_returned(oid))::integer as rows,
        sum(pg_stat_get_xact_blocks_fetched(oid))::integer as pages
      from pg_class where relnamespace = 'weir'::regnamespace`;
    return row!;
  };
  try {
    // Inside a transaction, the job is hidden from the real worker.
    await tx`begin`;
    const worker = await handWorker(tx as unknown as Sql, { handlers: ['job'] });
    await app.enqueue('job', 'free', { tx });
    const before = await readSoFar();
    expect((await worker.exchange([], 10)).labels).toEqual(['free']);
    const after = await readSoFar();
    return { rows: after.rows - before.rows, pages: after.pages - before.pages };
  } finally {
    await tx`rollback`;
    tx.release();
  }
}

async function rowsIn(app: App, ...tables: string[]): Promise<number[]> {
  const count = async (table: string) =>
    (await app.sql`select count(*)::integer from weir.${app.sql(table)}`)[0]!.count;
  return Promise.all(tables.map(count));
}

/** A claim steps over deleted rows while any snapshot can see them, such as the backlog summary's, and once more after. */
async function outlastDeletedRows(app: App) {
  const [{ xid }] = await app.sql`select pg_current_xact_id()::xid::text as xid`;
  const olderSnapshots = () => app.sql`
    select pid from pg_stat_activity where datname = current_database() and age(backend_xmin) >= age(${xid}::text::xid)`;
  await expect.poll(olderSnapshots, slow).toHaveLength(0);
  // Maintenance would do so within seconds.
  await app.sql`vacuum weir.arrivals`;
  await claimEffort(app);
}

async function expectNoHindrance(app: App, fill: () => Promise<unknown>) {
  const alone = await claimEffort(app);
  await fill();
  // This one comes while the worker is still taking in the backlog.
  await app.started(await app.enqueue('job'));
  await expect.poll(() => rowsIn(app, 'arrivals'), slow).toEqual([0]);

  const waits: number[] = [];
  for (const concurrencyGroup of [undefined, 'a', 'q', 'z', undefined]) {
    const enqueuedAt = now();
    const { startedAt } = await app.started(await app.enqueue('job', '', { concurrencyGroup }));
    waits.push(startedAt - enqueuedAt);
  }
  // The median, so that one hiccup of the machine does not decide.
  expect(waits.sort((a, b) => a - b)[2]).toBeLessThan(1000);

  await outlastDeletedRows(app);
  const behind = await claimEffort(app);
  expect(alone.rows).toBeGreaterThan(0);
  expect(behind.rows).toBeLessThan(2 * alone.rows + 50);
  // Large indexes are a few levels deeper; reading the backlog would take thousands of pages.
  expect(behind.pages).toBeLessThan(4 * alone.pages + 200);
}

test.each([
  ['in a full group', 'job', 'full:1'],
  ['with no handler', 'unknown', undefined],
])('a free job is not held up by 500,000 jobs %s', slow, async (_, name, concurrencyGroup) => {
  const app = await startApp();
  await expectNoHindrance(app, async () => {
    for (let batch = 0; batch < 10; batch++) await app.enqueueMany(name, 50_000, '', { concurrencyGroup });
  });
  expect((await app.weir.queues.get('default')).waiting).toBe(500_000);
});

test('a free job is not held up by 100,000 blocked groups, which leave no rows once idle', slow, async () => {
  const app = await startApp();
  await app.weir.groups.pause('paused:*');
  await app.enqueue('job', '', { concurrencyGroup: 'full:1' });
  await expect.poll(() => rowsIn(app, 'reservations', 'refusals')).toEqual([1, 1]);

  await expectNoHindrance(app, async () => {
    let groups = 0;
    for (let batch = 0; batch < 10; batch++) {
      const concurrencyGroup = () => `${batch % 2 ? 'paused' : 'small'}:${groups++}`;
      await app.enqueueMany('job', 10_000, '', { concurrencyGroup, costUnits: 2 });
    }
  });
  const [lanes] = await app.sql`select count(distinct group_name)::integer from weir.lanes`;
  expect(lanes!.count).toBe(100_001);

  // Some groups fall idle because their jobs run, and the rest because they are deleted.
  app.open('go');
  await app.weir.groups.update('small:4*', { costBudget: 2 });
  await expect.poll(() => app.runs().length, slow).toBeGreaterThan(1000);
  await app.weir.jobs.delete({ state: 'waiting' });
  await expect
    .poll(() => rowsIn(app, 'lanes', 'reservations', 'refusals', 'arrivals'), slow)
    .toEqual([0, 0, 0, 0]);
});
