import postgres from 'postgres';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { createProject, startNode, trackDescendants } from '../../e2e/support/command.ts';
import { createClient, defineConfig, defineJob, Snooze } from '../../lib/index.ts';
import { packageRoot } from '../../lib/package.ts';
import { createTestWeir } from './index.ts';

const databaseUrl = process.env.WEIR_TEST_SERVER_URL!;

async function start(options) {
  const weir = await createTestWeir(defineConfig(options), { databaseUrl });
  onTestFinished(() => weir.close());
  return weir;
}

const names = (attempts) => attempts.map(({ name }) => name);
const mail = defineJob('mail', { input: z.object({ to: z.string() }), run: ({ to }) => ({ sent: to }) });

test('run gives the result of one job, and leaves every other waiting', async () => {
  const page = defineJob('page', {
    input: z.number(),
    async run(number, ctx) {
      await ctx.weir.enqueue(page, number + 1);
      await ctx.weir.enqueue(mail, { to: `reader ${number}` });
      return number * 2;
    },
  });
  const weir = await start({ jobs: [page, mail] });
  await weir.enqueue(page, 50);

  expect(await weir.run(page, 1)).toBe(2);
  expect(await weir.run('page', 7)).toBe(14);
  expect((await weir.enqueued(page)).map(({ input }) => input)).toEqual([50, 2, 8]);
  expect(await weir.enqueued('mail')).toMatchObject([
    { input: { to: 'reader 1' } },
    { input: { to: 'reader 7' } },
  ]);
  expect(await weir.enqueued()).toHaveLength(5);
});

test('run throws what the handler threw, and says why a job could not start', async () => {
  const declined = new RangeError('declined');
  const charge = defineJob('charge', { run: () => Promise.reject(declined) });
  const slow = defineJob('slow', {
    timeout: 10,
    run: (_, { signal }) => new Promise((resolve) => signal.addEventListener('abort', resolve)),
  });
  const weir = await start({ jobs: [charge, slow, mail], groups: { tiny: { costBudget: 1 } } });

  await expect(weir.run(charge)).rejects.toBe(declined);
  expect(await weir.enqueued(charge)).toMatchObject([{ state: 'scheduled', spentAttempts: 1 }]);
  await expect(weir.run(slow)).rejects.toMatchObject({ name: 'TimeoutError' });
  await expect(weir.run(mail, { to: 1 })).rejects.toMatchObject({ code: 'invalid' });
  await expect(weir.run('absent')).rejects.toThrow('The config has no job "absent"');
  await expect(weir.run(mail, { to: 'a' }, { concurrencyGroup: 'tiny', costUnits: 2 })).rejects.toThrow(
    /"mail" did not start.*tiny/,
  );
});

test('drain runs what jobs enqueue and what arrives by name, within the budgets', async () => {
  let running = 0;
  let most = 0;
  const call = defineJob('call', {
    concurrencyGroup: 'provider',
    costUnits: 2,
    async run(_, ctx) {
      most = Math.max(most, ++running);
      await ctx.weir.enqueue('mail', { to: 'a' });
      running--;
    },
  });
  const weir = await start({ jobs: [call, mail], groups: { provider: { costBudget: 4 } } });
  const app = createClient({ databaseUrl: weir.databaseUrl });
  await app.enqueueMany(call, Array(12).fill(null));
  await app.close();

  expect(names(await weir.drain()).sort()).toEqual([...Array(12).fill('call'), ...Array(12).fill('mail')]);
  expect(most).toBe(2);
  expect(await weir.drain()).toEqual([]);
});

test('drain gives up on endless work and on a handler that hangs', async () => {
  const again = defineJob('again', { run: (_, ctx) => ctx.weir.enqueue('again') });
  const hang = defineJob('hang', {
    run: (_, { signal }) => new Promise((resolve) => signal.addEventListener('abort', resolve)),
  });
  const weir = await start({ jobs: [again, hang, mail] });
  await weir.enqueueMany(mail, [{ to: 'a' }, { to: 'b' }]);
  expect(await weir.drain({ maxJobs: 2 })).toHaveLength(2);

  await weir.enqueue(again);
  await expect(weir.drain({ maxJobs: 5 })).rejects.toThrow('more than 5 attempts, 6 of them at "again"');
  await weir.jobs.cancel((await weir.enqueued(again))[0].id);
  await weir.enqueue(hang);
  await expect(weir.drain({ timeout: '2s' })).rejects.toThrow(/Still running: "hang"/);
});

test('advance ends delays, backoffs, snoozes and pauses, and runs nothing itself', async () => {
  const failed = vi.fn();
  const flaky = defineJob('flaky', {
    maxAttempts: 2,
    backoff: '1h',
    run: () => Promise.reject(new Error('down')),
    failed,
  });
  const poll = defineJob('poll', { run: () => Promise.reject(new Snooze('100d')) });
  const weir = await start({ jobs: [mail, flaky, poll] });
  await weir.queues.pause('quiet', { until: '3d' });
  await weir.enqueue(mail, { to: 'delayed' }, { delay: '2d' });
  const paused = await weir.enqueue(mail, { to: 'paused' }, { queue: 'quiet' });
  await weir.enqueue(flaky);
  expect(await weir.drain()).toMatchObject([
    { name: 'flaky', outcome: 'failed', error: { message: 'down' } },
  ]);

  await weir.advance('59m');
  expect(await weir.drain()).toEqual([]);
  await weir.advance('1m');
  expect(failed).not.toHaveBeenCalled();
  expect(names(await weir.drain())).toEqual(['flaky', 'flaky:failed']);

  await weir.advance('47h');
  expect(names(await weir.drain())).toEqual(['mail']);
  expect(await weir.jobs.explain(paused.id)).toMatchObject({ reason: 'queue_paused' });
  await weir.advance('1d');
  expect(await weir.drain()).toMatchObject([{ id: paused.id, outcome: 'completed' }]);
  expect(Number(await weir.now()) - Date.now()).toBeGreaterThan(2.99 * 86_400_000);

  await weir.enqueue(poll);
  expect(await weir.drain({ through: '250d' })).toMatchObject(Array(3).fill({ outcome: 'snoozed' }));
  expect(await weir.jobs.get(paused.id)).toBeNull();
});

test("an application's tables stay out of Weir's schema, and follow the clock", async () => {
  const weir = await start({});
  const sql = postgres(weir.databaseUrl, { max: 1 });
  onTestFinished(() => sql.end());
  await sql`create table users (joined_at timestamptz default now())`;
  await weir.advance('2d');
  await sql`insert into users default values`;
  expect(await sql`select from public.users where joined_at > current_timestamp + '47 hours'`).toHaveLength(
    1,
  );
});

test("uses DATABASE_URL's server, deletes its database, and sweeps only abandoned ones", async () => {
  const admin = postgres(databaseUrl, { max: 1 });
  onTestFinished(() => admin.end());
  const exists = async (name) => (await admin`select from pg_database where datname = ${name}`).length === 1;
  const [abandoned, foreign] = ['weir_test_1000000000_0123456789ab', 'weir_test_1000000000'];
  for (const name of [abandoned, foreign]) await admin`create database ${admin(name)}`;
  vi.stubEnv('DATABASE_URL', databaseUrl);
  onTestFinished(() => void vi.unstubAllEnvs());

  const weir = await createTestWeir(defineConfig({ jobs: [] }));
  const own = new URL(weir.databaseUrl).pathname.slice(1);
  expect([await exists(own), await exists(abandoned), await exists(foreign)]).toEqual([true, false, true]);
  await weir.close();
  expect(await exists(own)).toBe(false);
  await expect(weir.drain()).rejects.toThrow('This client is closed');
});

test('with no DATABASE_URL it starts a private Postgres, which ends with the process', async () => {
  const root = createProject({
    'test.mjs': `
      import { once } from 'node:events';
      import { defineConfig, defineJob } from '${packageRoot}/dist/lib/index.js';
      import { createTestWeir } from '${packageRoot}/dist/worker/testing/index.js';
      const weir = await createTestWeir(defineConfig({ jobs: [defineJob('double', { run: (n) => n * 2 })] }));
      const signalled = once(process, 'SIGUSR2');
      console.log('result', await weir.run('double', 21));
      await signalled;
      await weir.close();`,
  });
  const script = startNode(root, ['test.mjs']);
  expect(await script.prints(/result (\d+)/)).toBe('42');
  const alive = trackDescendants(script.pid);
  expect(alive().join()).toContain('postgres');

  process.kill(script.pid, 'SIGUSR2');
  expect(await script.exited).toBe(0);
  await expect.poll(alive).toEqual([]);
});
