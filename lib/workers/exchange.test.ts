import { expect, test } from 'vitest';
import { database, sql, worker } from '../../e2e/support/claim-fixture.ts';
import { handWorker, put, set } from '../../e2e/support/hand-worker.ts';
import { connect } from '../db/connect.ts';
import { renewLeases, retireWorker } from './leases.ts';
import { rescueWorker } from './maintenance.ts';

const finished = async () => [
  ...(await sql`select job_id::int, state from weir.finished order by 1`.values()),
];
const crash = { name: 'WorkerCrashed', message: 'It died.' };

test('an exchange repeated after a lost reply settles nothing twice and strands nothing', async () => {
  const [a, b, c] = await put(sql, ['a', 'b', 'c', 'd']);
  await worker.take(2);
  const before = worker.version;
  await worker.exchange([worker.completion('a')], 1);

  worker.version = before;
  const { reply } = await worker.exchange([worker.completion('a'), worker.completion('b')], 2);
  expect(reply).toMatchObject({
    status: 'replayed',
    kept: [b],
    jobs: { chains: [['default', 'job', '', [c]]] },
  });
  expect(await finished()).toEqual([[a, 'completed']]);
  expect(await worker.take(1, ['b'])).toEqual(['d']);
});

test('a worker whose lease ran out cannot renew it, and once rescued changes nothing', async () => {
  await put(sql, ['a', 'b']);
  await worker.take(1);
  await sql`update weir.workers set expires_at = now()`;
  expect(await renewLeases(sql, [worker.workerId], 15_000)).toEqual([]);
  expect(await worker.take(1)).toEqual([]);

  expect([await rescueWorker(sql), await rescueWorker(sql)]).toEqual([true, false]);
  expect((await worker.exchange([worker.completion('a')], 1)).reply).toEqual({ status: 'lost' });
  expect(await finished()).toEqual([]);
  const successor = await handWorker(sql);
  expect((await successor.exchange([], 1, { modes: ['apart'] })).reply).toMatchObject({
    jobs: { inputs: ['a'], spentAttempts: null },
  });
});

test('only crashes that single a job out count against it, and the third fails it and runs its hook', async () => {
  const [culprit] = await put(sql, ['culprit', 'neighbour'], { maxAttempts: 1 });
  await worker.take(2);
  await retireWorker(sql, worker.workerId, { crash });

  for (const mode of ['apart', 'alone', 'alone'] as const) {
    expect(await finished()).toEqual([]);
    const next = await handWorker(sql, { handlers: ['job', 'job:failed'] });
    expect((await next.exchange([], 5, { modes: [mode] })).labels).toEqual(['culprit']);
    await retireWorker(sql, next.workerId, { crash });
  }
  expect(await finished()).toEqual([[culprit, 'failed']]);
  expect([...(await sql`select input from weir.jobs where name = 'job:failed'`)]).toEqual([
    { input: { jobId: String(culprit), input: 'culprit', error: crash } },
  ]);
});

test('a job that is given back keeps its place, and one that snoozes goes to the back', async () => {
  const [a, b] = await put(sql, ['a', 'b', 'c']);
  await worker.take(2);
  await worker.exchange(
    [
      { id: a, outcome: 'snoozed', delayMs: 0 },
      { id: b, outcome: 'released' },
    ],
    0,
  );
  expect(await worker.take(3)).toEqual(['b', 'c', 'a']);
});

test('a cancelled job holds its slot until it is reported, and is not tried again', async () => {
  await set(sql, 'queue', 'default', { concurrencyLimit: 1 });
  const [a] = await put(sql, ['a', 'b']);
  await worker.take(1);
  await sql`select weir.cancel_jobs(${[a]})`;
  expect((await worker.exchange([], 1)).reply).toMatchObject({ cancelled: [a], jobs: null });
  expect((await worker.exchange([{ id: a, outcome: 'failed', delayMs: 0 }], 1)).labels).toEqual(['b']);
  expect(await finished()).toEqual([[a, 'cancelled']]);
  expect(await sql`select from weir.cancellations`).toHaveLength(0);
});

test('a drained queue leaves no lane, arrival or reservation behind', async () => {
  await set(sql, 'group', 'g*', { concurrencyLimit: 1 });
  for (const group of ['g1', 'g2']) await put(sql, [`${group}a`, `${group}b`], { group });
  const doomed = await put(sql, 'doomed', { group: 'g3', name: 'unknown' });
  await sql`select weir.delete_jobs(${doomed})`;
  let running = await worker.take(9);
  await worker.take(9);
  while (running.length > 0) running = await worker.take(9, running);
  expect(await finished()).toHaveLength(4);
  expect(
    await sql`select from weir.backlog union all select from weir.reservations union all select from weir.ready`,
  ).toHaveLength(0);
});

test('limits hold on a database whose default isolation is repeatable read', async () => {
  await sql.unsafe(
    `alter database ${new URL(database.url).pathname.slice(1)} set default_transaction_isolation = 'repeatable read'`,
  );
  const strict = connect(database.url, { maxConnections: 8 });
  await put(sql, Array.from({ length: 40 }, String), { concurrencyLimit: 3 });
  const workers = await Promise.all(Array.from({ length: 8 }, () => handWorker(strict)));
  const taken = await Promise.all(workers.map((each) => each.take(2)));
  await strict.end();
  expect(taken.flat()).toHaveLength(3);
});

test('a first crash amid hundreds of claimed jobs makes no suspects, and a second makes them', async () => {
  const labels = Array.from({ length: 300 }, (_, n) => `job ${n}`);
  const crashWithAll = async () => {
    const next = await handWorker(sql);
    await sql`update weir.workers set concurrency = 10 where id = ${next.workerId}`;
    const taken = await next.take(1000);
    await retireWorker(sql, next.workerId, { crash });
    return taken.length;
  };
  const suspects = async () => (await sql`select from weir.jobs where crashes > 0`).length;

  await put(sql, labels);
  expect([await crashWithAll(), await suspects()]).toEqual([300, 0]);
  await put(sql, 'newcomer');
  expect([await crashWithAll(), await suspects()]).toEqual([301, 300]);
  expect(await worker.take(1000)).toEqual(['newcomer']);
});

test('each job keeps its own result, whichever of those settled with it have none', async () => {
  const names = ['a', 'b', 'c', 'd'];
  await put(sql, names);
  await worker.take(4);
  const reports = names.map((name) => ({ ...worker.completion(name), result: name === 'b' ? '2' : 'null' }));
  await worker.exchange(reports, 0);
  const results = await sql`select result::text from weir.finished order by job_id`.values();
  expect(results.flat()).toEqual(['null', '2', 'null', 'null']);
});

test('an exchange says how long it waited for the admission lock', async () => {
  let waiting: ReturnType<typeof worker.exchange> | undefined;
  await sql.begin(async (tx) => {
    await tx`select weir.lock_admission()`;
    waiting = worker.exchange([], 1);
    await expect
      .poll(
        () =>
          sql`select from pg_stat_activity where datname = current_database() and wait_event = 'advisory'`,
      )
      .toHaveLength(1);
    await tx`select pg_sleep(0.2)`;
  });
  expect((await waiting)?.reply).toMatchObject({ lockWaitMs: expect.toSatisfy((ms) => ms >= 200) });
});
