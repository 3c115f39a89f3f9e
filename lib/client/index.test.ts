import { spawnSync } from 'node:child_process';
import { afterAll, afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { createTestDatabase } from '../../e2e/support/database.ts';
import { type Client, createClient, defineJob } from '../index.ts';
import { freePort } from '../ports.ts';

const { sql, url, drop } = await createTestDatabase();
afterAll(drop);

let weir: Client;
let firstId: string;
beforeEach(async () => {
  weir = createClient({ databaseUrl: url });
  firstId = (await sql`select nextval('weir.numbers')`)[0]!.nextval;
});
afterEach(() => weir.close());

const stored = () =>
  sql`select *, xmin::text as transaction from weir.jobs where id > ${firstId} order by id`;
const range = (length: number) => Array.from({ length }, (_, n) => n);

const plain = defineJob('plain', { run() {} });
const report = defineJob('report', {
  input: z.object({ tenant: z.string().toLowerCase(), pages: z.number().default(1) }),
  queue: 'reports',
  concurrencyGroup: (input) => `tenant:${input.tenant}`,
  concurrencyLimit: 3,
  costUnits: (input) => input.pages,
  tags: (input) => [input.tenant],
  run() {},
});

async function refuseInput(input: string) {
  await sql.unsafe(`alter table weir.jobs add constraint picky check (input::text <> '${input}') not valid`);
  onTestFinished(async () => void (await sql`alter table weir.jobs drop constraint picky`));
}

test('stores the input as given, with hints derived from the parsed input', async () => {
  const { id, created } = await weir.enqueue(report, { tenant: 'ACME' });
  expect(created).toBe(true);
  expect(await weir.jobs.get(id)).toMatchObject({
    state: 'waiting',
    input: { tenant: 'ACME' },
    queue: 'reports',
    group: 'tenant:acme',
    concurrencyLimit: 3,
    costUnits: 1,
    maxAttempts: 3,
    tags: ['acme'],
  });
});

test("a call's options override the definition's", async () => {
  const runAt = new Date('2999-01-01');
  const hints = { queue: 'q', priority: 4, concurrencyLimit: 1, costUnits: 0, maxAttempts: 1, tags: ['x'] };
  const { id } = await weir.enqueue(report, { tenant: 'a' }, { ...hints, concurrencyGroup: 'g', runAt });
  expect(await weir.jobs.get(id)).toMatchObject({ ...hints, group: 'g', state: 'scheduled', readyAt: runAt });
});

test('validates what the worker will read, not what the caller holds', async () => {
  const strict = defineJob('a', { input: z.object({ at: z.date() }), run() {} });
  await expect(weir.enqueue(strict, { at: new Date() })).rejects.toThrow(
    /input.at: .* a Date as an ISO string/,
  );
  const coercing = defineJob('a', { input: z.object({ at: z.coerce.date() }), run() {} });
  await weir.enqueue(coercing, { at: new Date(0) });
  expect((await stored()).map((job) => job.input)).toEqual([{ at: '1970-01-01T00:00:00.000Z' }]);
});

test('refuses unknown options and inputs over its limit', async () => {
  await expect(weir.enqueue(plain, {}, { jobKey: 'k' } as never)).rejects.toThrow("no option 'jobKey'");
  await expect(weir.enqueueMany(plain, [], { dely: () => 1 } as never)).rejects.toThrow("no option 'dely'");
  await expect(weir.enqueue(undefined as never)).rejects.toThrow('Enqueue a definition from defineJob');
  expect(() => createClient({ url } as never)).toThrow("createClient has no option 'url'");
  for (const options of [url, { databaseUrl: new URL(url) }]) {
    expect(() => createClient(options as never)).toThrow(/^Give the URL as text in an object: [^@]*$/);
  }
  const small = createClient({ databaseUrl: url, maxInputSize: '1KB' });
  await expect(small.enqueue('a', 'x'.repeat(1023))).rejects.toThrow('limit of 1,024 bytes');
  expect(await stored()).toHaveLength(0);
});

test('enqueueMany derives hints from each input and returns ids in order', async () => {
  const inputs = [{ tenant: 'A', pages: 2 }, { tenant: 'B' }, { tenant: 'A', pages: 2 }];
  const jobs = await weir.enqueueMany(report, inputs, { priority: (input) => input.pages * 10 });
  expect((await stored()).map((job) => [job.id, job.groupName, job.priority])).toEqual([
    [jobs[0]!.id, 'tenant:a', 20],
    [jobs[1]!.id, 'tenant:b', 10],
    [jobs[2]!.id, 'tenant:a', 20],
  ]);
  expect(await weir.enqueueMany(report, [])).toEqual([]);
});

test('enqueueMany stores nothing if one input is bad, and names it', async () => {
  const slow = defineJob('slow', { input: z.number().refine(async (n) => n !== 2), run() {} });
  await expect(weir.enqueueMany(slow, range(4))).rejects.toThrow('inputs[2]: Job "slow" refused');
  await expect(weir.enqueueMany(plain, [1, { n: 1n }])).rejects.toThrow('inputs[1]: input.n is a BigInt');
  expect(await stored()).toHaveLength(0);
  await weir.enqueueMany(slow, [0, 1, 3]);
  expect((await stored()).map((job) => job.input)).toEqual([0, 1, 3]);
});

test('a call too large for one statement is still all or nothing', async () => {
  await refuseInput('25000');
  await expect(weir.enqueueMany(plain, range(25_001))).rejects.toThrow('picky');
  expect(await stored()).toHaveLength(0);
  const inputs = [...range(21_000), ...range(9).map((n) => `${n}`.repeat(1_000_000))];
  const jobs = await weir.enqueueMany(plain, inputs);
  expect((await stored()).map((job) => [job.id, job.input])).toEqual(
    jobs.map(({ id }, n) => [id, inputs[n]]),
  );
});

test('concurrent calls share one commit, and each gets its own id', async () => {
  const jobs = await Promise.all(range(100).map((n) => weir.enqueue(n % 2 ? plain : 'other', n)));
  const rows = await stored();
  expect(rows.map((job) => [job.id, job.input, job.name])).toEqual(
    jobs.map(({ id }, n) => [id, n, n % 2 ? 'plain' : 'other']),
  );
  expect(new Set(rows.map((job) => job.transaction)).size).toBe(1);
});

test('a job that the database refuses fails only its own call', async () => {
  await refuseInput('13');
  const results = await Promise.allSettled(range(40).map((n) => weir.enqueue(plain, n)));
  expect(range(40).filter((n) => results[n]!.status === 'rejected')).toEqual([13]);
  expect((await stored()).map((job) => job.input)).toEqual(range(40).filter((n) => n !== 13));
});

test('close waits for calls in flight and refuses later ones', async () => {
  const slow = defineJob('slow', {
    input: z.number().refine(async () => (await sql`select 1`).length),
    run() {},
  });
  for (const n of range(5)) void weir.enqueue(n % 2 ? slow : plain, n);
  await weir.close();
  expect(await stored()).toHaveLength(5);
  await expect(weir.enqueue(plain)).rejects.toThrow('This client is closed');
  await expect(weir.queues.list()).rejects.toThrow('This client is closed');
});

test('says what to do when the database is unset, unreachable or not migrated', async () => {
  vi.stubEnv('DATABASE_URL', '');
  vi.stubEnv('NODE_ENV', 'production');
  onTestFinished(() => void vi.unstubAllEnvs());
  const unset = createClient();
  await expect(unset.enqueue(plain)).rejects.toThrow('DATABASE_URL is not set');

  const down = createClient({ databaseUrl: `postgres://weir@127.0.0.1:${await freePort()}/weir` });
  await expect(down.enqueue(plain)).rejects.toThrow('Cannot reach the database');
  await down.close();

  const empty = await createTestDatabase({ migrated: false });
  onTestFinished(empty.drop);
  const early = createClient({ databaseUrl: empty.url });
  await expect(early.enqueue(plain)).rejects.toThrow('Run `weir migrate`');
  await expect(empty.sql.begin((tx) => early.enqueue(plain, 1, { tx }))).rejects.toThrow(
    'Run `weir migrate`',
  );
  await expect(early.jobs.list()).rejects.toThrow('Run `weir migrate`');
  await early.close();
});

test('reads and changes jobs, queues and groups', async () => {
  const { id } = await weir.enqueue(plain, 1, { queue: 'controlled', concurrencyGroup: 'g1' });
  expect(await weir.jobs.get('999999999')).toBeNull();
  expect(await weir.jobs.get('not-an-id')).toBeNull();
  expect((await weir.jobs.list({ queue: 'controlled', cursor: null })).items).toMatchObject([{ id }]);
  expect(await weir.queues.pause('controlled', { note: 'deploy', until: '1h' })).toMatchObject({
    paused: true,
  });
  expect((await weir.jobs.explain(id)).reason).toBe('queue_paused');
  expect(await weir.queues.resume('controlled')).toMatchObject({ paused: false, waiting: 1 });
  expect(await weir.groups.update('g1', { costBudget: 4 })).toMatchObject({ costBudget: 4 });
  expect(await weir.groups.reset('g1')).toMatchObject({ costBudget: null });
  expect(await weir.jobs.cancel({ queue: 'controlled' })).toEqual({ count: 1 });
  expect(await weir.jobs.retry(id)).toEqual({ count: 1 });
  expect(await weir.jobs.delete(id)).toEqual({ count: 1 });
});

test('a bare value in place of options is refused, and every edit heeds ifVersion', async () => {
  const { version } = await weir.queues.update('bare', { costBudget: 1 });
  for (const until of [60_000, '2h', new Date(Date.now() + 60_000)]) {
    await expect(weir.queues.pause('bare', until as never)).rejects.toThrow('options must be an object');
  }
  await expect(weir.jobs.list('failed' as never)).rejects.toThrow("got 'failed'");
  expect((await weir.queues.get('bare')).paused).toBe(false);

  await weir.queues.pause('bare', { ifVersion: version });
  for (const edit of [weir.queues.resume, weir.queues.reset]) {
    await expect(edit('bare', { ifVersion: version })).rejects.toMatchObject({ code: 'conflict' });
  }
  expect(await weir.queues.get('bare')).toMatchObject({ paused: true, costBudget: 1 });
});

test('importing the package loads neither the worker, Drizzle nor the dashboard', () => {
  const hooks = `export function resolve(specifier, context, next) {
    process._rawDebug(specifier);
    return next(specifier, context);
  }`;
  const script = `import { register } from 'node:module';
    register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hooks)}`)});
    await import('weir-queue');`;
  const loaded = spawnSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' });
  expect(loaded.status).toBe(0);
  const specifiers = loaded.stderr.split('\n');
  expect(specifiers).toContain('postgres');
  expect(
    specifiers.filter((name) => /^(drizzle|next|react|better-auth|pino|jiti)|\/worker\//.test(name)),
  ).toEqual([]);
});
