import { expect, test } from 'vitest';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { clientOn } from '../client/index.ts';
import { defineJob } from '../jobs/define.ts';
import { amendSpec, readSpec } from '../jobs/enqueue-encode.ts';
import { pruneJobs } from '../jobs/maintenance.ts';
import { PermanentError } from '../jobs/signals.ts';
import { operations } from '../operations/index.ts';
import { tendBatches } from './maintenance.ts';
import type { Batch, BatchSummary } from './types.ts';

const range = (length: number) => Array.from({ length }, (_, index) => index);
const completions = { onSuccess: 'onSuccess', onFailure: 'onFailure', onFinish: 'onFinish' };

/** Members whose input is `bad` fail until they are fixed, and `held` ones run until they are aborted. */
async function setUp() {
  const app = await setUpOperations();
  const state = { fixed: false, runs: 0 };
  const told: [string, BatchSummary][] = [];
  const member = defineJob('member', {
    async run(input: unknown, { signal }) {
      state.runs++;
      if (state.fixed) return;
      if (input === 'bad') throw new PermanentError('bad');
      if (input === 'held') await new Promise((resolve) => signal.addEventListener('abort', resolve));
    },
  });
  const listeners = Object.keys(completions).map((name) =>
    defineJob(name, { run: (summary: BatchSummary) => void told.push([name, summary]) }),
  );
  return {
    ...app,
    state,
    member,
    told,
    start: () => app.work({ jobs: [member, ...listeners], shutdownGrace: 1 }),
    reaches: (id: string, batch: Partial<Batch>) =>
      expect.poll(() => app.weir.batches.get(id)).toMatchObject(batch),
    /** The completion jobs that exist, which is at once when the batch ends. */
    fired: async () =>
      (await app.sql`select name from weir.jobs where name like 'on%' order by id`).map(({ name }) => name),
  };
}

test('a batch that succeeds tells onSuccess and onFinish once each, whichever worker ends it', async () => {
  const { weir, member, told, start, reaches, fired } = await setUp();
  await Promise.all([start(), start(), start()]);
  const { id } = await weir.enqueueBatch(member, range(3000), {
    ...completions,
    name: 'May',
    context: { month: 5 },
  });
  await reaches(id, { status: 'completed', total: 3000, completed: 3000, pending: 0, progress: 1 });
  expect(await fired()).toEqual(['onSuccess', 'onFinish']);
  await expect.poll(() => told.length).toBe(2);
  expect(told[0]![1]).toEqual({
    batchId: id,
    name: 'May',
    status: 'completed',
    total: 3000,
    completed: 3000,
    failed: 0,
    cancelled: 0,
    context: { month: 5 },
  });
  expect(
    (await weir.batches.get(id))?.completionJobs.map(({ event, jobId }) => [event, jobId !== null]),
  ).toEqual([
    ['onSuccess', true],
    ['onFailure', false],
    ['onFinish', true],
  ]);
});

test('retrying the failed members runs only those, and no completion job twice', async () => {
  const { weir, member, state, start, reaches, fired, call } = await setUp();
  await start();
  const { id } = await weir.enqueueBatch(member, ['ok', 'bad', 'ok', 'bad'], completions);
  await reaches(id, { status: 'failed', completed: 2, failed: 2, name: 'member' });
  expect((await weir.batches.jobs(id, { state: 'failed' })).items).toMatchObject([
    { lastError: 'bad' },
    { lastError: 'bad' },
  ]);

  await weir.batches.retry(id);
  await reaches(id, { status: 'failed', failed: 2 });
  expect([state.runs, await fired()]).toEqual([6, ['onFailure', 'onFinish']]);

  state.fixed = true;
  await weir.batches.retry(id);
  await reaches(id, { status: 'completed', completed: 4, failed: 0 });
  await weir.jobs.retry({ name: 'member', state: 'completed' });
  await reaches(id, { status: 'completed', completed: 4 });
  expect([state.runs, await fired()]).toEqual([12, ['onFailure', 'onFinish', 'onSuccess']]);
  await expect(weir.batches.retry(id)).rejects.toThrow('has no failed jobs to retry');
  await expect(weir.batches.cancel(id)).rejects.toThrow('has finished');
  const audit = (await call(operations.audit.list)).items.filter(({ kind }) => kind === 'batch');
  expect(audit.map(({ summary }) => summary)).toEqual(Array(2).fill(`batch member ${id}: 2 jobs retried`));
});

test('cancelling stops running, waiting and scheduled members, and they can be run after all', async () => {
  const { weir, member, state, start, reaches, fired } = await setUp();
  await start();
  const delay = (input: unknown) => (input === 'later' ? '1h' : 0);
  const { id } = await weir.enqueueBatch(member, ['ok', 'later', ...Array(2500).fill('held')], {
    ...completions,
    delay,
  });
  await reaches(id, { status: 'running', completed: 1 });
  expect((await weir.batches.cancel(id)).cancelledAt).not.toBeNull();
  await reaches(id, { status: 'cancelled', completed: 1, cancelled: 2501 });
  expect(await fired()).toEqual(['onFinish']);

  state.fixed = true;
  await expect(weir.batches.retry(id)).rejects.toThrow('option `cancelled`');
  await weir.batches.retry(id, { cancelled: true });
  await reaches(id, { status: 'completed', completed: 2502, cancelled: 0, cancelledAt: null });
  expect(await fired()).toEqual(['onFinish', 'onSuccess']);
});

test('maintenance finishes a cancel whose caller has gone', async () => {
  const { sql, weir, member } = await setUp();
  const { id } = await weir.enqueueBatch(member, range(1500));
  await sql`select weir.begin_sweep(${id}, 'cancel')`;
  while (await tendBatches(sql));
  expect(await weir.batches.get(id)).toMatchObject({ status: 'cancelled', cancelled: 1500 });
});

test('counts follow members that are cancelled, retried and deleted one by one', async () => {
  const { weir, member, fired } = await setUp();
  const { id } = await weir.enqueueBatch(member, range(3), completions);
  const [a, b, c] = (await weir.batches.jobs(id)).items.map((job) => job.id) as [string, string, string];
  const counts = async () => {
    const { status, pending, cancelled } = (await weir.batches.get(id))!;
    return [status, pending, cancelled];
  };
  await weir.jobs.cancel(a);
  expect(await counts()).toEqual(['running', 2, 1]);
  await weir.jobs.retry(a);
  expect(await counts()).toEqual(['running', 3, 0]);
  await weir.jobs.cancel(a);
  await weir.jobs.delete(a);
  await weir.jobs.delete(b);
  expect([await counts(), await fired()]).toEqual([['running', 1, 2], []]);
  await weir.jobs.delete(c);
  expect([await counts(), await fired()]).toEqual([['cancelled', 0, 3], ['onFinish']]);
});

test('pruned members stay counted, and a batch goes after its last one', async () => {
  const { sql, weir, member, start, reaches } = await setUp();
  await start();
  const { id } = await weir.enqueueBatch(member, ['ok', 'bad']);
  await reaches(id, { status: 'failed' });
  async function age(days: number) {
    await sql`update weir.finished set finished_at = now() - ${days} * interval '1 day'`;
    await sql`update weir.batches set finished_at = now() - ${days} * interval '1 day'`;
    await pruneJobs(sql);
    await tendBatches(sql);
  }
  await age(8);
  expect(await weir.batches.get(id)).toMatchObject({ status: 'failed', completed: 1, failed: 1 });
  expect((await weir.batches.jobs(id)).items).toHaveLength(1);
  await age(31);
  expect(await weir.batches.get(id)).toBeNull();
  expect(await sql`select from weir.batch_members union all select from weir.batch_changes`).toHaveLength(0);
});

test('members keep their hints, and are listed in order, a page at a time', async () => {
  const { weir } = await setUp();
  const job = defineJob('job', {
    queue: 'q',
    concurrencyGroup: (n: number) => `g${n}`,
    costUnits: 5,
    run() {},
  });
  const { id } = await weir.enqueueBatch(job, [1, 2, 3], { priority: (n) => n, tags: ['t'] });
  const first = await weir.batches.jobs(id, { limit: 2 });
  await weir.jobs.cancel(first.items[0]!.id);
  const rest = await weir.batches.jobs(id, { cursor: first.nextCursor });
  expect([...first.items, ...rest.items]).toMatchObject(
    [1, 2, 3].map((n) => ({ queue: 'q', group: `g${n}`, costUnits: 5, priority: n, tags: ['t'] })),
  );
  expect((await weir.batches.jobs(id, { state: 'pending' })).items).toHaveLength(2);
});

test('a batch is all or nothing, in a transaction or out of one, and its key makes it once', async () => {
  const { sql, weir, member, call } = await setUp();
  const rolledBack = sql.begin(async (tx) => {
    await weir.enqueueBatch(member, [1], { tx, idempotencyKey: 'k' });
    throw new Error('no');
  });
  await expect(rolledBack).rejects.toThrow('no');
  await expect(weir.enqueueBatch(member, [1, Number.NaN])).rejects.toThrow('inputs[1]');
  await expect(weir.enqueueBatch(member, [1], { uniqueKey: 'k' } as never)).rejects.toThrow(
    "no option 'uniqueKey'",
  );
  await expect(weir.enqueueBatch(member, [1], { onFinish: () => {} } as never)).rejects.toThrow(
    'onFinish must be a job',
  );
  expect((await weir.batches.list()).items).toEqual([]);

  const both = await Promise.all(
    range(2).map(() => weir.enqueueBatch(member, range(10_001), { idempotencyKey: 'k' })),
  );
  expect(both.map(({ created }) => created).sort()).toEqual([false, true]);
  const again = await call(operations.batches.enqueue, {
    job: 'member',
    inputs: [1],
    options: { idempotencyKey: 'k' },
  });
  expect(again).toEqual({ id: both[0]!.id, created: false });
  expect((await weir.batches.list({ status: 'running' })).items).toMatchObject([
    { total: 10_001, pending: 10_001 },
  ]);
  expect(await sql`select from weir.jobs`).toHaveLength(10_001);
});

test('an empty batch has succeeded', async () => {
  const { weir, member, fired } = await setUp();
  const { id } = await weir.enqueueBatch(member, [], completions);
  expect(await weir.batches.get(id)).toMatchObject({ status: 'completed', total: 0, progress: 1 });
  expect(await fired()).toEqual(['onSuccess', 'onFinish']);
});

test('a sponsor sees the members and the completion jobs, and its keys make the batch once', async () => {
  const { sql, member } = await setUp();
  const seen: string[] = [];
  const weir = clientOn(sql, { maxInputBytes: 1000 }).sponsoredBy({
    sponsorStart: async (row) => row,
    async sponsorJobs(jobs) {
      seen.push(jobs.map((job) => readSpec(job).name).join());
      return jobs.map((job) => amendSpec(job, { idempotencyKey: job.input }));
    },
  });
  const enqueue = () => weir.enqueueBatch(member, [1, 2], { onFinish: 'onFinish' });
  const { id } = await enqueue();
  expect(await enqueue()).toEqual({ id, created: false });
  expect(seen).toEqual(Array(2).fill('member,member,onFinish'));
  expect(await sql`select from weir.jobs`).toHaveLength(2);
  expect(await weir.enqueueBatch(member, [1, 3])).toMatchObject({ created: true });
});
