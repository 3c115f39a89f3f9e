import { expect, test } from 'vitest';
import { handWorker, put } from '../../e2e/support/hand-worker.ts';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { defineJob, type JobContext } from '../jobs/define.ts';
import { operations } from '../operations/index.ts';
import { OutputBuffer } from './buffer.ts';
import { describeLine } from './line.ts';
import { readJobOutput } from './read.ts';

async function start(run: (ctx: JobContext) => unknown) {
  const app = await setUpOperations();
  const job = defineJob('job', { backoff: 1, run: (_, ctx) => run(ctx) });
  await app.work({ jobs: [job] });
  const { id } = await app.weir.enqueue(job);
  return { ...app, id, output: () => readJobOutput(app.sql, id) };
}

/** A buffer whose worker holds one job. */
async function holding() {
  const { sql } = await setUpOperations();
  const [id] = (await put(sql, 'a')) as [number];
  const worker = await handWorker(sql);
  await worker.take(1);
  const failures: unknown[] = [];
  const buffer = new OutputBuffer(sql, worker.workerId, (error) => failures.push(error));
  const output = () => buffer.settled().then(() => readJobOutput(sql, String(id)));
  return { sql, id, worker, buffer, failures, output };
}

test('lines and progress show while a job runs, are whole when it ends, and go with it', async () => {
  let finish = () => {};
  const { sql, weir, id, output, counted } = await start(async ({ log, progress, attempt }) => {
    log('Starting', { attempt });
    if (attempt === 1) throw new Error('again');
    progress(0.5);
    await new Promise<void>((resolve) => (finish = resolve));
    log.warn({ left: 0 }, 'Done with %d', 3);
    progress(7);
    progress(Number.NaN);
  });
  await expect.poll(output).toMatchObject({ progress: 0.5, logs: [{ attempt: 1 }, { attempt: 2 }] });
  finish();
  await counted({ completed: 1 });
  const { logs, ...rest } = await output();
  expect(rest).toEqual({ progress: 1, droppedLogs: 0 });
  expect(logs).toEqual([
    { at: expect.any(Date), attempt: 1, level: 'info', message: 'Starting', data: { attempt: 1 } },
    { at: expect.any(Date), attempt: 2, level: 'info', message: 'Starting', data: { attempt: 2 } },
    { at: expect.any(Date), attempt: 2, level: 'warn', message: 'Done with 3', data: { left: 0 } },
  ]);

  await weir.jobs.delete(id);
  expect(await sql`select from weir.job_output union all select from weir.job_logs`).toHaveLength(0);
});

test('a flood keeps its last thousand lines, and long lines keep fewer', async () => {
  const { sql, id, buffer, output } = await holding();
  const log = buffer.logOf(id, 1);
  for (let line = 1; line <= 12_000; line++) {
    log(line);
    if (line % 700 === 0 && line < 8000) await buffer.settled();
  }
  const { logs, droppedLogs } = await output();
  expect([logs.length, droppedLogs, logs[0]?.message, logs[999]?.message]).toEqual([
    1000,
    11_000,
    '11001',
    '12000',
  ]);

  for (let line = 0; line < 1000; line++) {
    log('x'.repeat(100_000));
    if (line % 50 === 0) await buffer.settled();
  }
  expect((await output()).logs.length).toBeLessThan(250);
  expect(Number((await sql`select sum(length(lines::text)) from weir.job_logs`)[0]!.sum)).toBeLessThan(
    520_000,
  );
});

test('a worker that no longer holds the job stores nothing', async () => {
  const { id, worker, buffer, output } = await holding();
  buffer.setProgress(id, 0.2);
  await buffer.settled();
  await worker.take(0, ['a']);
  buffer.logOf(id, 1)('late');
  buffer.setProgress(id, 0.9);
  expect(await output()).toEqual({ progress: 0.2, logs: [], droppedLogs: 0 });
});

test('lines that cannot be stored are counted as dropped', async () => {
  const { sql, id, buffer, failures, output } = await holding();
  await sql`alter table weir.job_logs add constraint broken check (false)`;
  buffer.logOf(id, 1)('lost');
  await buffer.settled();
  expect(failures).toHaveLength(1);
  await sql`alter table weir.job_logs drop constraint broken`;
  buffer.logOf(id, 1)('kept');
  expect(await output()).toMatchObject({ logs: [{ message: 'kept' }], droppedLogs: 1 });
});

test('anything can be logged, and keeps its keys', async () => {
  const cycle: Record<string, unknown> = { big: 1n, 'k\0': '\ud800' };
  cycle.self = cycle;
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  const { id, buffer, output } = await holding();
  const huge = { password: 'p', rows: Array(1e6).fill({ text: 'x'.repeat(100) }) };
  for (const parts of [
    ['a\0b', cycle],
    [new Error('boom')],
    [proxy],
    [],
    [Symbol('s'), null],
    [huge],
    [new Map([['a', Buffer.alloc(3)]])],
  ]) {
    buffer.logOf(id, 1)(...parts);
  }
  expect((await output()).logs).toMatchObject([
    { message: 'a\ufffdb', data: { big: '1', 'k\ufffd': '\ufffd', self: '[cycle]' } },
    { message: 'boom', data: { name: 'Error', stack: expect.stringContaining('buffer.test.ts') } },
    { message: 'What was logged could not be read.' },
    { message: '' },
    { message: 'Symbol(s) null' },
    { data: { password: 'p' } },
    { data: { a: '[3 bytes]' } },
  ]);
  expect(JSON.stringify(describeLine([huge])).length).toBeLessThan(3000);
});

test('an object in a format goes to the data, and the values after it keep their places', () => {
  expect(describeLine(['100%% of %o and %s went to %s', { token: 't' }, [1], 'ada', { more: 1 }])).toEqual({
    message: '100% of {…} and {…} went to ada',
    data: [{ token: 't' }, [1], { more: 1 }],
  });
});

test('a tag finds its job in every state', async () => {
  const { weir, work, hold, counted, call } = await setUpOperations();
  const job = defineJob('job', {
    tags: (state: string) => ['mine', state],
    maxAttempts: 1,
    run: (state: string) =>
      state === 'failed' ? Promise.reject(new Error('no')) : state === 'running' && hold(),
  });
  await work({ jobs: [job] }, { queues: ['default'] });
  await weir.enqueueMany('job', ['running', 'completed', 'failed']);
  await weir.enqueue(job, 'scheduled', { delay: '1h' });
  const [, doomed] = await weir.enqueueMany(job, ['waiting', 'cancelled'], { queue: 'unserved' });
  await weir.jobs.cancel(doomed!.id);
  const one = { scheduled: 1, waiting: 1, running: 1, completed: 1, failed: 1, cancelled: 1 };
  await counted(one);
  for (const state of Object.keys(one)) {
    for (const filter of [{ tag: state }, { tag: 'mine', state }]) {
      await expect
        .poll(async () => (await call(operations.jobs.list, filter)).items)
        .toMatchObject([{ state }]);
    }
  }
});
