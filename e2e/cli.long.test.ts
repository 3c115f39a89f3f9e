import { execFile } from 'node:child_process';
import { userInfo } from 'node:os';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { actorFrom } from '../lib/auth/session.ts';
import { defineConfig, defineJob, PermanentError } from '../lib/index.ts';
import { freePort } from '../lib/ports.ts';
import { startWorker } from '../worker/index.ts';
import { weirBin } from './support/build.ts';
import { cookiesOf, createTestBackend, ORIGIN, type TestBackend } from './support/dashboard-backend.ts';

let app: TestBackend;
beforeEach(async () => {
  app = await createTestBackend();
});
afterEach(() => app.close());

/** Runs the built command; a string is split at its spaces. */
function weir(args: string | string[], { stdin = '', url = app.database.url } = {}) {
  const argv = [weirBin, ...(typeof args === 'string' ? args.split(' ') : args)];
  return new Promise<{ code: number | null; out: string; err: string }>((resolve) => {
    const env = { ...process.env, DATABASE_URL: url };
    const child = execFile(process.execPath, argv, { env }, (_, out, err) =>
      resolve({ code: child.exitCode, out, err }),
    );
    child.stdin!.end(stdin);
  });
}

const json = async (args: string) => JSON.parse((await weir(`${args} --json`)).out);

test('a job is enqueued, explained, listed, cancelled, retried and deleted, each under the system user', async () => {
  const enqueued = await weir('jobs enqueue report - --queue mail --priority -2 --tag a --tag b --delay 1h', {
    stdin: '\ufeff{"day": "Monday"}\r\n',
  });
  expect(enqueued).toMatchObject({ code: 0, out: expect.stringMatching(/^\d+\n$/) });
  const id = enqueued.out.trim();
  expect(await json(`jobs get ${id}`)).toMatchObject({
    priority: -2,
    tags: ['a', 'b'],
    input: { day: 'Monday' },
  });
  expect((await weir(`jobs explain ${id}`)).out).toMatch(/^scheduled: /);
  expect((await weir('jobs list --queue mail')).out).toMatch(
    new RegExp(`^ID +STATE.*\n${id} +\\w+ +report +mail`),
  );

  expect((await weir('jobs cancel --queue mail')).out).toBe('Cancelled 1 job.\n');
  expect((await weir(`jobs cancel ${id}`)).code).toBe(4);
  expect(await json(`jobs retry ${id}`)).toEqual({ count: 1 });
  expect((await weir(`jobs delete ${id}`)).out).toBe('Deleted 1 job.\n');
  expect(await weir(`jobs get ${id}`)).toMatchObject({ code: 3, out: '' });

  const actors = await app.database.sql`select distinct actor, role from weir.audit`;
  expect([...actors]).toEqual([{ actor: `cli:${userInfo().username}`, role: 'admin' }]);
});

test('a list says how to get its next page, and a delete needs a target', async () => {
  await app.database.sql`select weir.enqueue('tick', '{}') from generate_series(1, 3)`;
  expect(await weir('jobs delete')).toMatchObject({
    code: 1,
    err: expect.stringContaining('id or a filter'),
  });
  expect((await weir('jobs delete 1 --all')).code).toBe(1);
  expect(await weir('jobs delete --name tock --name tick')).toMatchObject({
    code: 1,
    err: expect.stringContaining('one value for each option'),
  });
  const first = await weir('jobs list --limit 2');
  const cursor = /--cursor (\S+)/.exec(first.err)![1];
  expect((await json(`jobs list --cursor ${cursor}`)).items).toHaveLength(1);
  expect((await weir('jobs delete --all')).out).toBe('Deleted 3 jobs.\n');
  expect(await weir('jobs list')).toEqual({ code: 0, out: '', err: 'No jobs.\n' });
});

test.each(['queues', 'groups'])('%s are paused, edited and reset', async (scope) => {
  expect((await weir(`${scope} pause openai --until 2h --note outage`)).out).toMatch(/Paused +yes.*outage/s);
  expect((await weir(`${scope} update openai --cost-budget 1,200 --concurrency-limit 3`)).out).toMatch(
    /Cost budget +1,200 \(override; default none\)/,
  );
  expect((await weir(`${scope} list --search open`)).out).toMatch(
    /\nopenai +0 +0 \/ 3 +0 \/ 1,200 .*paused\n$/,
  );
  expect((await weir(`${scope} update openai --cost-budget 1 --if-version 0`)).code).toBe(4);
  await weir(`${scope} update openai --cost-budget none`);
  expect(await json(`${scope} get openai`)).toMatchObject({ costBudget: null, concurrencyLimit: 3 });
  expect(await json(`${scope} reset openai`)).toMatchObject({ concurrencyLimit: null, paused: true });
  expect(await json(`${scope} resume openai`)).toMatchObject({ paused: false });
});

test('status reports what needs attention, and --check turns that into an exit code', async () => {
  expect(await weir('status --check')).toMatchObject({
    code: 0,
    out: expect.stringContaining('Nothing needs'),
  });
  await weir('jobs enqueue tick');
  expect(await weir('status')).toMatchObject({
    code: 0,
    out: expect.stringMatching(/! No worker.*1 waiting/s),
  });
  expect((await weir('status --check')).code).toBe(2);
});

test("users' text cannot drive the terminal, and --json still holds it exactly", async () => {
  const hostile = 'a\u001b[2J\u009b31m\u0007\r\u202eb';
  const job = defineJob(hostile, {
    queue: hostile,
    run() {
      throw new PermanentError(hostile);
    },
  });
  const worker = await startWorker(defineConfig({ jobs: [job] }), { databaseUrl: app.database.url });
  const id = (
    await weir(['jobs', 'enqueue', hostile, JSON.stringify(hostile), '--group', hostile])
  ).out.trim();
  await expect.poll(async () => (await app.database.sql`select from weir.finished`).length).toBe(1);
  await worker.stop();

  const runs = [
    await weir(['queues', 'pause', hostile, '--note', hostile]),
    await weir(['groups', 'get', `${hostile}?`]),
    await weir(['tokens', 'create', hostile, '--role', 'viewer']),
  ];
  for (const args of ['jobs list', `jobs get ${id}`, `jobs get ${id} --json`, 'status', 'tokens list']) {
    runs.push(await weir(args));
  }
  for (const { out, err } of runs) {
    expect(out + err).toContain('a\\u001b[2J');
    expect((out + err).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  }
  expect(await json(`jobs get ${id}`)).toMatchObject({ name: hostile, input: hostile });
});

test('a token is alone on stdout and works until it is revoked', async () => {
  const { out } = await weir('tokens create ci --role operator');
  expect(out).toMatch(/^weir_\S{43}\n$/);
  const me = () => app.send('GET', '/api/v1/me', { token: out.trim() });
  expect(await (await me()).json()).toEqual({ name: 'token:ci', role: 'operator' });
  expect(await weir('tokens create ci --role viewer')).toMatchObject({ code: 4, out: '' });
  expect((await weir('tokens create other --role root')).err).toContain('viewer, operator, admin');
  expect((await weir('tokens revoke ci')).code).toBe(0);
  expect((await me()).status).toBe(401);
});

test('a user signs in with a generated password, a piped one or a link, until removed', async () => {
  const email = 'ada@example.com';
  const signIn = (password: string) =>
    app.send('POST', '/api/auth/sign-in/email', { body: { email, password } });
  const added = await weir(`users add ${email} --role viewer`);
  expect((await signIn(added.out.trim())).status).toBe(200);
  const piped = await weir(`users reset-password ${email} --password-stdin`, {
    stdin: 'a pass phrase of mine\n',
  });
  expect(piped.out).toBe('');
  expect((await signIn('a pass phrase of mine')).status).toBe(200);

  await weir(`users update ${email} --role operator`);
  expect((await weir('users list')).out).toMatch(/ada@example.com +operator/);
  const link = await weir(`users link ${email} --url ${ORIGIN}`);
  const cookie = cookiesOf(await app.send('GET', link.out.trim()));
  const who = () => actorFrom(new Headers({ cookie, host: new URL(ORIGIN).host }), app.backend);
  expect(await who()).toEqual({ name: email, role: 'operator' });
  await weir(`users remove ${email}`);
  expect(await who()).toBeNull();
});

test('bad input and a stopped database each get one line and their own exit code', async () => {
  expect((await weir('jobs enqueue tick [1234567890123456789]')).err).toContain('Pass it as a string');
  expect(await weir('jobs enqueue tick {a:1}')).toMatchObject({
    code: 1,
    err: expect.stringMatching(/not JSON.*\n$/),
  });
  expect(await weir('status', { url: `postgres://weir@127.0.0.1:${await freePort()}/weir` })).toMatchObject({
    code: 5,
    err: expect.stringMatching(/^error: Cannot reach the database.*\n$/),
  });
});
