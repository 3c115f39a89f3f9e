import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { defineJob, type JobContext } from '../jobs/define.ts';
import { Snooze } from '../jobs/signals.ts';
import { operations } from '../operations/index.ts';
import { pruneOnceKeys } from './maintenance.ts';
import { unknownOutcomes } from './read.ts';
import { resolveOutcome } from './resolve.ts';

/** A worker whose jobs, `send` and `other`, do what the test says. */
async function setUp(run: (ctx: JobContext, input: unknown) => unknown) {
  const app = await setUpOperations();
  const jobs = ['send', 'other'].map((name) =>
    defineJob(name, { backoff: 1, run: (input, ctx) => run(ctx, input) }),
  );
  await app.work({ jobs });
  async function ended(id: string) {
    await expect.poll(async () => (await app.weir.jobs.get(id))?.finishedAt, { interval: 20 }).not.toBeNull();
    const job = (await app.weir.jobs.get(id))!;
    return { ...job, error: job.attempts.at(-1)?.error };
  }
  const runJob = async (input?: unknown, name = 'send') => ended((await app.weir.enqueue(name, input)).id);
  const retry = (id: string) => app.weir.jobs.retry(id).then(() => ended(id));
  return { ...app, ended, runJob, retry };
}

test('ctx.idempotencyKey is the same on every attempt and retry, and differs by job and by database', async () => {
  const keys: string[] = [];
  const note = (ctx: JobContext) => {
    keys.push({ ...ctx }.idempotencyKey);
    if (keys.length === 1) throw new Error('again');
  };
  const [here, there] = [await setUp(note), await setUp(note)];
  const { id } = await here.runJob();
  await here.retry(id);
  expect(keys).toEqual([keys[0], keys[0], keys[0]]);
  expect(keys[0]).toMatch(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);
  await here.runJob();
  expect((await there.runJob()).id).toBe(id);
  expect(new Set(keys).size).toBe(3);
});

test('a send that throws is tried again, and one that succeeded is skipped by any job of that name', async () => {
  let sends = 0;
  const results: unknown[] = [];
  const { runJob } = await setUp(async ({ once, attempt }) => {
    results.push(
      await once('mail', () => {
        if (++sends === 1) throw new Error('503');
        return { at: new Date(0), text: 'a, "b": ü\n'.repeat(30) };
      }),
    );
    if (attempt === 2) throw new Error('after the send');
  });
  expect((await runJob()).attempts.map(({ outcome }) => outcome)).toEqual(['failed', 'failed', 'completed']);
  await runJob();
  expect(sends).toBe(2);
  expect(results).toEqual(Array(3).fill({ at: '1970-01-01T00:00:00.000Z', text: 'a, "b": ü\n'.repeat(30) }));
  await runJob(null, 'other');
  expect(sends).toBe(3);
});

test('null and undefined come back as they were', async () => {
  const results: unknown[] = [];
  const { runJob } = await setUp(async ({ once }) => {
    results.push(await once(1, () => null), await once(2, () => undefined));
  });
  await runJob();
  await runJob();
  expect(results).toStrictEqual([null, undefined, null, undefined]);
});

test('jobs, and calls within a job, never run one key at the same time, and hold no connection meanwhile', async () => {
  let [entered, running, most, calls] = [0, 0, 0, 0];
  const app = await setUp(async ({ once }) => {
    entered++;
    const send = async () => {
      most = Math.max(most, ++running);
      await app.hold();
      running--;
      if (++calls < 3) throw new Error('503');
    };
    await Promise.allSettled([once('k', send), once('k', send)]);
  });
  await app.weir.enqueueMany('send', [1, 2, 3, 4, 5, 6]);
  await expect.poll(() => [entered, running]).toEqual([6, 1]);
  // The worker's own transactions come and go; one that the key held would last until the release.
  const inTransaction = () =>
    app.sql`select from pg_stat_activity where datname = current_database() and state = 'idle in transaction'`;
  await expect.poll(inTransaction).toHaveLength(0);
  app.release();
  await app.counted({ completed: 6 });
  expect([most, calls]).toEqual([1, 3]);
});

test('a job that waits for a key can be cancelled', async () => {
  let [entered, sends] = [0, 0];
  const app = await setUp(({ once }) => {
    entered++;
    return once('k', () => {
      sends++;
      return app.hold();
    });
  });
  await app.weir.enqueue('send');
  await expect.poll(() => sends).toBe(1);
  const { id } = await app.weir.enqueue('send');
  await expect.poll(() => entered).toBe(2);
  await app.weir.jobs.cancel(id);
  expect((await app.ended(id)).state).toBe('cancelled');
});

test.each(['given', 'wrapped'])(
  'in a %s transaction, the record shares the fate of the writes',
  async (how) => {
    const app = await setUp(async ({ once, weir, attempt }) => {
      await (how === 'wrapped' ? weir.wrap(app.sql) : app.sql).begin(async (tx) => {
        await once('charge', () => tx`insert into ledger values (${attempt})`, how === 'given' ? { tx } : {});
        if (attempt === 1) throw new Error('roll back');
      });
      if (attempt === 2) throw new Error('after the commit');
    });
    await app.sql`create table ledger (attempt integer)`;
    await app.weir.enqueueMany('send', [1, 2, 3]);
    await app.counted({ completed: 3 });
    expect(await app.sql`select * from ledger`).toEqual([{ attempt: 2 }]);
  },
);

test('an at-most-once send that throws is never repeated, until an operator says that it did not happen', async () => {
  let sends = 0;
  const { sql, runJob, retry, as, call } = await setUp(({ once }) =>
    once('sms', () => (++sends < 2 ? Promise.reject(new Error('socket hang up')) : 'sent'), {
      atMostOnce: true,
    }),
  );
  const job = await runJob();
  expect(job).toMatchObject({ state: 'failed', attempts: [{ error: { name: 'OutcomeUnknown' } }] });
  expect(job.error?.message).toMatch(/^Outcome unknown.*'sms' threw \(socket hang up\)/);
  const second = await runJob();
  expect(second.error?.message).toContain(`began in job ${job.id}`);
  expect((await retry(job.id)).state).toBe('failed');
  expect(sends).toBe(1);
  for (const { id } of [job, second]) expect(await unknownOutcomes(sql, id)).toMatchObject([{ key: 'sms' }]);

  await expect(as('viewer')(resolveOutcome, { id: job.id, happened: false })).rejects.toThrow('operator');
  await call(resolveOutcome, { id: second.id, happened: false });
  await expect(call(resolveOutcome, { id: job.id, happened: true })).rejects.toThrow('no unknown outcome');
  expect(await retry(job.id)).toMatchObject({ state: 'completed', result: 'sent' });
  expect(sends).toBe(2);
  expect((await call(operations.audit.list)).items.map(({ summary }) => summary)).toContain(
    `send ${second.id}: 'sms' did not happen`,
  );
  expect(await sql`select key from weir.once_keys`).toEqual([{ key: null }]);
});

test('an operator who says that it happened gives its result, and a snooze leaves no doubt', async () => {
  let sends = 0;
  const { runJob, retry, call } = await setUp(({ once }) =>
    once('sms', () => Promise.reject(++sends === 1 ? new Snooze(1) : new Error('?')), { atMostOnce: true }),
  );
  const { id, attempts } = await runJob();
  expect(attempts.map(({ outcome }) => outcome)).toEqual(['snoozed', 'failed']);
  await call(resolveOutcome, { id, key: 'sms', happened: true, result: { sid: 7 } });
  expect(await retry(id)).toMatchObject({ state: 'completed', result: { sid: 7 } });
  expect(sends).toBe(2);
});

test('a result that cannot be stored fails the job, and never repeats the send', async () => {
  let sends = 0;
  const { runJob, retry } = await setUp(({ once }) => once('k', () => ({ total: BigInt(++sends) })));
  const job = await runJob();
  expect(job.attempts).toHaveLength(1);
  expect(job.error?.message).toMatch(
    /finished, but what it returned cannot be stored: result.total is a BigInt/,
  );
  expect((await retry(job.id)).state).toBe('completed');
  expect(sends).toBe(1);
});

test('wrong arguments are named, and a job that has ended can run nothing', async () => {
  let late!: JobContext['once'];
  const { runJob } = await setUp(({ once }) => {
    late = once;
  });
  await runJob();
  const send = () => expect.unreachable();
  await expect(late(undefined as never, send)).rejects.toThrow(
    'key must be a string or a whole number; got undefined',
  );
  await expect(late('k', Promise.resolve() as never)).rejects.toThrow('fn must be a function');
  await expect(late('k', send, { atMostOnce: true, tx: {} } as never)).rejects.toThrow(
    'cannot be combined with tx',
  );
  await expect(late('k', send, { atmostOnce: true } as never)).rejects.toThrow("no option 'atmostOnce'");
  await expect(late('k', send)).rejects.toThrow('no longer running here');
});

test('a key is remembered for 30 days', async () => {
  let sends = 0;
  const { sql, runJob } = await setUp(({ once }) => once('k', () => ++sends));
  const age = (days: number) =>
    sql`update weir.once_keys set changed_at = now() - ${days} * interval '1 day'`;
  await runJob();
  await age(29);
  await pruneOnceKeys(sql);
  expect((await runJob()).result).toBe(1);
  await age(31);
  expect((await runJob()).result).toBe(2);
  await age(31);
  await pruneOnceKeys(sql);
  expect(await sql`select from weir.once_keys`).toHaveLength(0);
});

test.each([false, true])(
  'an attempt that fails beside a send still under way waits for it, so the retry skips it (atMostOnce: %s)',
  async (atMostOnce) => {
    const sent: string[] = [];
    const late: unknown[] = [];
    const app = await setUp(async ({ once, attempt }) => {
      const send = async (to: string) => {
        sent.push(to);
        if (attempt === 1) await sleep(300);
      };
      const began = vi.waitUntil(() => sent.length > 0, { interval: 5, timeout: 20_000 });
      await Promise.all([
        once('ada', () => send('ada'), { atMostOnce } as never).then(() =>
          once('bob', () => send('bob')).catch((error) => late.push(error.message)),
        ),
        began.then(() => attempt > 1 || Promise.reject(new Error('503'))),
      ]);
    });
    expect((await app.runJob()).attempts.map(({ outcome }) => outcome)).toEqual(['failed', 'completed']);
    expect(sent).toEqual(['ada', 'bob']);
    expect(late).toEqual([expect.stringContaining('no longer running here')]);
  },
);

test('a call that the handler does not await is made and recorded before the job completes', async () => {
  const { sql, runJob } = await setUp(({ once }) => void once('k', () => sleep(100)));
  await runJob();
  expect(await sql`select state from weir.once_keys`).toEqual([{ state: 'done' }]);
});

test('a call that waits for its own key ends when the job is aborted', async () => {
  let entered = false;
  const app = await setUp(({ once }) =>
    once('k', () => {
      entered = true;
      return once('k', () => {});
    }),
  );
  const { id } = await app.weir.enqueue('send');
  await expect.poll(() => entered).toBe(true);
  await app.weir.jobs.cancel(id);
  expect((await app.ended(id)).state).toBe('cancelled');
});
