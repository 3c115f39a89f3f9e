import { describe, expect, onTestFinished, test } from 'vitest';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { createClient } from '../client/index.ts';
import type { Sql } from '../db/connect.ts';
import { operations } from '../operations/index.ts';
import { defineJob } from './define.ts';

const sync = defineJob('sync', { run: (_: unknown) => {} });
const range = (length: number) => Array.from({ length }, (_, index) => index);
const countJobs = async (sql: Sql) => (await sql`select from weir.jobs`).length;

function clientOf(sql: Sql) {
  const { user, pass, host, port, database } = sql.options;
  const client = createClient({
    databaseUrl: `postgres://${user}:${pass}@${host}:${port}/${database}`,
    maxConnections: 1,
  });
  onTestFinished(() => client.close());
  return client;
}

/** A transaction that stays open until the test ends it. */
async function begin(sql: Sql, mode = '') {
  let end = (_commit: boolean) => {};
  let ended!: Promise<unknown>;
  const tx = await new Promise<{ unsafe: Sql['unsafe'] }>((opened) => {
    ended = sql.begin(mode, async (tx) => {
      await tx`select 1`;
      opened(tx);
      if (!(await new Promise<boolean>((resolve) => (end = resolve)))) throw new Error('rolled back');
    });
  });
  const finish = (commit: boolean) => {
    end(commit);
    return ended;
  };
  return { tx, commit: () => finish(true), rollback: () => finish(false).catch(() => {}) };
}

describe.each(['idempotencyKey', 'uniqueKey'] as const)('%s', (kind) => {
  test('fifty racing clients make one job, and each learns its id and whether it made it', async () => {
    const { sql } = await setUpOperations();
    const clients = range(50).map(() => clientOf(sql));
    await Promise.all(clients.map((client) => client.jobs.get('1')));
    for (const round of range(3)) {
      const results = await Promise.all(clients.map((client) => client.enqueue(sync, {}, { [kind]: round })));
      expect(new Set(results.map(({ id }) => id)).size).toBe(1);
      expect(results.filter(({ created }) => created)).toHaveLength(1);
    }
    expect(await countJobs(sql)).toBe(3);
  });

  test('is one key by definition, by name, from SQL and from the API, and is not stored', async () => {
    const { sql, weir, call } = await setUpOperations();
    const key = `secret ${'ключ'.repeat(240)}`;
    const { id } = await weir.enqueue('sync', 'first', { [kind]: key });
    const same = { id, created: false };
    expect(await weir.enqueue(sync, 'second', { [kind]: () => key })).toEqual(same);
    expect(await call(operations.jobs.enqueue, { name: 'sync', options: { [kind]: key } })).toEqual(same);
    expect(
      await sql`select weir.enqueue('sync', '1', jsonb_build_object(${kind}::text, ${key}::text)) id`,
    ).toEqual([{ id }]);
    expect(await sql`select from weir.jobs j where j::text like '%secret%'`).toHaveLength(0);
    expect((await weir.jobs.get(id))?.input).toBe('first');

    expect(await weir.enqueue('other', 1, { [kind]: key })).toMatchObject({ created: true });
    const seven = await weir.enqueue(sync, 1, { [kind]: 7 });
    expect(await sql`select weir.enqueue('sync', '1', jsonb_build_object(${kind}::text, 7.0)) id`).toEqual([
      { id: seven.id },
    ]);
    expect(await weir.enqueue(sync, 1, { [kind]: '7' })).toEqual({ id: seven.id, created: false });
  });

  test('enqueueMany takes it as a function, and answers for each input', async () => {
    const { sql, weir } = await setUpOperations();
    await expect(weir.enqueueMany(sync, [1, 2], { [kind]: 'k' })).rejects.toThrow(
      'must be a function of the input',
    );
    const old = await weir.enqueue(sync, 'b', { [kind]: 'b' });
    const jobs = await weir.enqueueMany(sync, ['a', 'b', null, 'a', null], {
      [kind]: (input: string) => input,
    });
    expect(jobs.map(({ created }) => created)).toEqual([true, false, true, false, true]);
    expect([jobs[1]!.id, jobs[3]!.id]).toEqual([old.id, jobs[0]!.id]);
    expect(await countJobs(sql)).toBe(4);
  });

  test('an open transaction holds up only the enqueues of its key', async () => {
    const { sql, weir } = await setUpOperations();
    const { tx, rollback } = await begin(sql);
    await weir.enqueue(sync, 0, { tx, [kind]: 'held' });
    let answered = 0;
    // More than the client has connections.
    const blocked = range(8).map(() => weir.enqueue(sync, 1, { [kind]: 'held' }).finally(() => answered++));
    await Promise.all([weir.enqueue(sync, 2), weir.enqueue(sync, 3, { [kind]: 'free' })]);
    await weir.enqueue(sync, 4, { [kind]: 'later' });
    expect(answered).toBe(0);

    await rollback();
    expect((await Promise.all(blocked)).filter(({ created }) => created)).toHaveLength(1);
    expect(await countJobs(sql)).toBe(4);
  });

  test('works at repeatable read, where a key taken since the snapshot is a serialization failure', async () => {
    const { sql, weir } = await setUpOperations();
    const old = await weir.enqueue(sync, 0, { [kind]: 'old' });
    const first = await begin(sql, 'isolation level repeatable read');
    const second = await begin(sql, 'isolation level repeatable read');
    expect(await weir.enqueue(sync, 0, { tx: first.tx, [kind]: 'old' })).toEqual({ ...old, created: false });
    await weir.enqueue(sync, 0, { tx: first.tx, [kind]: 'new' });
    await first.commit();
    await expect(weir.enqueue(sync, 0, { tx: second.tx, [kind]: 'new' })).rejects.toMatchObject({
      code: '40001',
    });
    await second.rollback();

    await sql`alter database ${sql(sql.options.database)} set default_transaction_isolation = 'repeatable read'`;
    const results = await Promise.all(
      range(10).map(() => clientOf(sql).enqueue(sync, 0, { [kind]: 'raced' })),
    );
    expect(results.filter(({ created }) => created)).toHaveLength(1);
    expect(await countJobs(sql)).toBe(3);
  });

  test('is free again once its job is deleted', async () => {
    const { sql, weir } = await setUpOperations();
    await weir.jobs.delete((await weir.enqueue(sync, 0, { [kind]: 'k' })).id);
    expect(await sql`select from weir.job_keys`).toHaveLength(0);
    expect(await weir.enqueue(sync, 0, { [kind]: 'k' })).toMatchObject({ created: true });
  });
});

test.each([2000, 10_500])(
  '%i keys enqueued in opposite orders by two transactions do not deadlock',
  async (size) => {
    const { sql, weir } = await setUpOperations();
    const results = await Promise.all(
      [range(size), range(size).reverse()].map((inputs) =>
        sql.begin((tx) => weir.enqueueMany(sync, inputs, { tx, idempotencyKey: Number })),
      ),
    );
    expect(results[0]!.map(({ id }) => id)).toEqual(results[1]!.map(({ id }) => id).reverse());
    expect(await countJobs(sql)).toBe(size);
  },
);

test('an idempotency key outlasts its job’s run, and a unique key ends as that starts', async () => {
  const { weir, work, hold, release, counted } = await setUpOperations();
  let started = 0;
  await work({ jobs: [defineJob('sync', { run: () => ++started && hold() })] });
  const enqueueBoth = () =>
    Promise.all([
      weir.enqueue('sync', 0, { idempotencyKey: 'k' }),
      weir.enqueue('sync', 0, { uniqueKey: 'k' }),
    ]);
  await enqueueBoth();
  await expect.poll(() => started).toBe(2);
  expect(await enqueueBoth()).toMatchObject([{ created: false }, { created: true }]);
  release();
  await counted({ completed: 3 });
  expect(await enqueueBoth()).toMatchObject([{ created: false }, { created: true }]);
});

test('a cancelled job leaves its unique key free, and can still be retried', async () => {
  const { weir, work, counted } = await setUpOperations();
  const first = await weir.enqueue(sync, 0, { uniqueKey: 'k' });
  await weir.jobs.cancel(first.id);
  expect(await weir.enqueue(sync, 0, { uniqueKey: 'k' })).toMatchObject({ created: true });
  await weir.jobs.retry(first.id);
  await work({ jobs: [sync] });
  await counted({ completed: 2 });
});

test('with both keys, a repeat of a call that was absorbed names the same job even after that has run', async () => {
  const { weir, work, counted } = await setUpOperations();
  const { id } = await weir.enqueue(sync, 0, { uniqueKey: 'u' });
  const both = { uniqueKey: () => 'u', idempotencyKey: () => 'i' };
  const same = { id, created: false };
  expect(await weir.enqueueMany(sync, [1, 2], both)).toEqual([same, same]);
  await work({ jobs: [sync] });
  await counted({ completed: 1 });
  expect(await weir.enqueue(sync, 3, both)).toEqual(same);
});

describe.each(['read committed', 'repeatable read'])('a duplicate enqueued at %s', (isolation) => {
  async function setUp() {
    const app = await setUpOperations();
    const { id } = await app.weir.enqueue(sync, 'first', { uniqueKey: 'k' });
    const open = await begin(app.sql, `isolation level ${isolation}`);
    for (const input of ['second', 'third']) {
      expect(await app.weir.enqueue(sync, input, { tx: open.tx, uniqueKey: 'k' })).toEqual({
        id,
        created: false,
      });
    }
    const seen: unknown[] = [];
    const start = () => app.work({ jobs: [defineJob('sync', { run: (input) => void seen.push(input) })] });
    return { ...app, ...open, id, seen, start };
  }

  test('gets a job after all if the other starts before the commit', async () => {
    const { sql, seen, start, commit, counted } = await setUp();
    await start();
    await counted({ completed: 1 });
    await commit();
    await counted({ completed: 2 });
    expect(seen).toEqual(['first', 'second']);
    expect(await sql`select from weir.duplicates union all select from weir.job_keys`).toHaveLength(0);
    expect(await countJobs(sql)).toBe(2);
  });

  test('gets none if it commits first, or rolls back', async () => {
    const committed = await setUp();
    await committed.commit();
    expect(await countJobs(committed.sql)).toBe(1);

    const { sql, start, counted, rollback } = await setUp();
    await start();
    await counted({ completed: 1 });
    await rollback();
    expect(await countJobs(sql)).toBe(1);
  });

  test('commits, with a job, though another open transaction has taken the key since', async () => {
    const { sql, weir, seen, start, commit, counted } = await setUp();
    await start();
    await counted({ completed: 1 });
    const rival = await begin(sql);
    await weir.enqueue(sync, 'rival', { tx: rival.tx, uniqueKey: 'k' });
    await commit();
    await rival.rollback();
    await expect.poll(() => seen).toEqual(['first', 'second']);
  });
});

test('under a stream of writes that each enqueue one key, some run always sees the last write', async () => {
  const { sql, weir, work, counted } = await setUpOperations();
  await sql`create table edits (round integer)`;
  let seen = 0;
  const job = defineJob('sync', {
    run: async () => (seen = Math.max((await sql`select from edits`).length, seen)),
  });
  await work({ jobs: [job] });
  for (const round of range(25)) {
    const edit = () =>
      sql.begin(async (tx) => {
        await weir.enqueue(job, null, { tx, uniqueKey: 'k' });
        await tx`insert into edits select ${round}::integer from pg_sleep(${(round % 5) / 500}::float8)`;
      });
    await Promise.all([edit(), edit(), edit()]);
    await expect.poll(() => seen, { interval: 5 }).toBe(3 * (round + 1));
  }
  await counted({ waiting: 0, running: 0, failed: 0 });
});
