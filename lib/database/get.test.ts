import { once } from 'node:events';
import { type AddressInfo, createConnection, createServer } from 'node:net';
import postgres from 'postgres';
import { expect, onTestFinished, test } from 'vitest';
import { createTestDatabase } from '../../e2e/support/database.ts';
import { offerTasks } from '../../worker/maintenance/loop.ts';
import { passAlerts } from '../alerts/pass.ts';
import { connect } from '../db/connect.ts';
import { perform, type Role } from '../operations/operation.ts';
import { getDatabase } from './get.ts';
import { checkListening } from './listening.ts';

async function setUp() {
  const { url, sql, drop } = await createTestDatabase();
  onTestFinished(drop);
  const read = (role: Role = 'admin', pool = sql) =>
    perform(getDatabase, { sql: pool, actor: { name: role, role } }, {});
  return { url, sql, read };
}

test("it shows sizes, LISTEN, and each task's last success and last error", async () => {
  const { sql, read } = await setUp();
  let broken = true;
  const loop = offerTasks(sql, { sweep: { everyMs: 20, pass: async () => broken && sql`select 1 / 0` } });
  onTestFinished(() => loop.stop());
  const task = async () => (await read()).tasks[0];
  await expect
    .poll(task)
    .toMatchObject({ name: 'sweep', state: 'failing', error: 'division by zero', succeededAt: null });
  broken = false;
  await expect
    .poll(task)
    .toMatchObject({ state: 'ok', error: 'division by zero', succeededAt: expect.any(Date) });

  const { tables, listen, switchedOff } = await read();
  expect(tables.find(({ name }) => name === 'finished')?.bytes).toBeGreaterThan(0);
  expect(listen.working).toBe(true);
  expect(switchedOff).toEqual(['fsync']);
});

test("another user's snapshot is named though Postgres hides its age, and only admins see a query", async () => {
  const { url, sql, read } = await setUp();
  const role = `app_${new URL(url).pathname.slice(1)}`;
  await sql.unsafe(`create role ${role} login password 'p' in role pg_read_all_data, pg_write_all_data`);
  const unprivileged = connect(Object.assign(new URL(url), { username: role, password: 'p' }).href);
  const holder = postgres(url, { max: 1, connection: { application_name: 'bi-export' } });
  onTestFinished(async () => void (await Promise.all([holder.end({ timeout: 0 }), unprivileged.end()])));
  await holder.unsafe(`begin isolation level repeatable read; select 1`);

  await passAlerts(unprivileged);
  expect((await read('admin', unprivileged)).transactions).toMatchObject([
    { ageMs: null, old: false, query: null },
  ]);
  await sql`update weir.alerts set first_seen_at = now() - interval '3 minutes'`;
  await passAlerts(unprivileged);
  expect((await read('admin', unprivileged)).transactions).toMatchObject([
    { application: 'bi-export', old: true },
  ]);

  // A lock on one of Weir's tables must not keep the screen from naming its holder.
  await holder.unsafe(`lock weir.jobs; select 'private'`);
  await expect.poll(async () => (await read()).transactions[0]?.query).toContain('private');
  expect((await read('operator')).transactions).toMatchObject([
    { state: 'idle in transaction', query: null },
  ]);
});

test('LISTEN is not working if it is accepted and no notification comes back', async () => {
  const { url } = await setUp();
  const { hostname, port } = new URL(url);
  // Like a pooler in transaction mode, it leaves LISTEN on no connection that the client keeps.
  const proxy = createServer((client) => {
    const server = createConnection(Number(port), hostname);
    client.on('data', (data) =>
      server.write(data.toString('latin1').replace('listen "weir', 'listen "lost'), 'latin1'),
    );
    client.on('close', () => server.destroy()).on('error', () => {});
    server.on('error', () => {}).pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const pooled = connect(Object.assign(new URL(url), { port: (proxy.address() as AddressInfo).port }).href);
  onTestFinished(async () => {
    await pooled.end({ timeout: 0 });
    proxy.close();
  });
  expect(await pooled`select 1`).toHaveLength(1);
  expect(await checkListening(pooled)).toEqual({ working: false });
});
