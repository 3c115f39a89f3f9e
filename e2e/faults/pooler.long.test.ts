// Weir behind PgBouncer in transaction mode, which passes on no notification and keeps no session.
import { expect, test } from 'vitest';
import { createTestDatabase } from '../support/database.ts';
import { startManagedServer } from '../support/managed-server.ts';
import { startPgbouncer } from '../support/pgbouncer.ts';
import { now } from '../support/scripted/trace.ts';
import { patiently, startTour, takeTour } from '../support/tour/tour.ts';

test.for([
  ['that keeps no prepared statements', 0, '', 'read committed'],
  ['that keeps none, in front of repeatable read', 0, '?pgbouncer=true', 'repeatable read'],
  ['that keeps prepared statements', 200, '?prepare=true', 'read committed'],
  ['that keeps them, in front of serializable', 200, '?prepare=true', 'serializable'],
] as const)('every feature works behind a pooler %s', async ([, kept, query, isolation]) => {
  const server = await startManagedServer({ isolation, tls: false });
  const pooler = await startPgbouncer(server.url, { max_prepared_statements: kept });
  const tour = await startTour(pooler.url + query);
  await takeTour(tour);

  expect(server.log()).not.toMatch(/prepared statement/);
  // The application gets these connections next, and must find them as its role has them.
  for (let turn = 0; turn < 16; turn++) {
    const [session] = await tour.shop`
      select current_setting('transaction_isolation') as isolation, current_setting('DateStyle') as dates,
        current_setting('idle_in_transaction_session_timeout') as idle,
        'weir' in (select pg_listening_channels()) as listening`;
    expect(session).toEqual({ isolation, dates: 'SQL, DMY', idle: '5s', listening: false });
  }
});

test('each control applies within 2 s', async ({ onTestFinished }) => {
  const database = await createTestDatabase({ migrated: false });
  onTestFinished(database.drop);
  const { weir, shop, reaches } = await startTour((await startPgbouncer(database.url)).url);
  const took: [string, number][] = [];
  async function timed(control: string, act: () => Promise<unknown>, applied: () => Promise<unknown>) {
    const from = now();
    await act();
    await expect.poll(applied, { ...patiently, interval: 20 }).toBeTruthy();
    took.push([control, Math.round(now() - from)]);
  }
  const isIn = (id: string, state: string) => async () => (await weir.jobs.get(id))?.state === state;
  const isHeld = (id: string, reason: string) =>
    expect.poll(() => weir.jobs.explain(id), patiently).toMatchObject({ reason });

  await weir.schedules.pause('often');
  // Each is tried at several points of the workers' polling.
  for (const [round, strategy] of (['size', 'even', 'time'] as const).entries()) {
    await weir.queues.pause('endless');
    const first = (await weir.enqueue('endless', null)).id;
    await isHeld(first, 'queue_paused');
    await timed('resume', () => weir.queues.resume('endless'), isIn(first, 'running'));

    await weir.queues.update('endless', { costBudget: 1 });
    const second = (await weir.enqueue('endless', null)).id;
    await isHeld(second, 'queue_budget');
    await timed('budget', () => weir.queues.update('endless', { costBudget: 2 }), isIn(second, 'running'));

    await timed('cancel', () => weir.jobs.cancel(first), isIn(first, 'cancelled'));
    await weir.jobs.cancel(second);
    await reaches(second, 'cancelled');

    await timed(
      'run now',
      () => weir.schedules.run('yearly'),
      async () => (await weir.schedules.history('yearly')).items.filter(({ jobId }) => jobId).length > round,
    );
    await timed(
      'strategy',
      () => weir.pools.update('default', { strategy }),
      async () =>
        (await shop`select from weir.pool_hosts where state ->> 'strategy' = ${strategy}`).length === 2,
    );
  }
  expect(took.filter(([, ms]) => ms > 2000)).toEqual([]);
});
