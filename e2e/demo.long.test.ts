import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createProject, runWeir, startWeir, trackDescendants } from './support/command.ts';
import { createTestDatabase } from './support/database.ts';
import { followSignInLink } from './support/sign-in.ts';

async function startDemo(project: string, env?: Record<string, string>) {
  const demo = startWeir(project, ['demo', '--port', '0'], env);
  const get = await followSignInLink(await demo.prints(/Dashboard: (\S+)\n/));
  const completed = async (name: string) => (await get(`/jobs?state=completed&name=${name}`)).items;
  return { ...demo, get, completed };
}

test('the demo runs real jobs behind its sign-in link, leaves nothing after Ctrl-C, and keeps its data', async () => {
  const project = createProject();
  const demo = await startDemo(project);
  for (const name of [
    'send-confirmation',
    'notify-warehouse',
    'sync-invoice',
    'describe-product',
    'export-orders',
  ]) {
    await expect.poll(() => demo.completed(name)).not.toEqual([]);
  }
  const [{ id }] = await demo.completed('notify-warehouse');
  expect((await demo.get(`/jobs/${id}`)).result).toEqual({ shipment: expect.stringMatching(/^ship_/) });
  await expect
    .poll(async () => (await demo.get('/workflows?name=research-run&status=over_budget')).items, {
      timeout: 45_000,
    })
    .toContainEqual(
      expect.objectContaining({ hold: expect.objectContaining({ limit: 'maxForEachItems', max: 12 }) }),
    );
  await expect.poll(async () => (await demo.get('/machines?name=order')).items).not.toEqual([]);
  await expect
    .poll(async () => (await demo.get('/alerts/deliveries')).items, { timeout: 30_000 })
    .toContainEqual(expect.objectContaining({ channel: 'pager', state: 'delivered' }));

  const running = trackDescendants(demo.pid);
  expect(running().join()).toMatch(/postgres -D/);
  // The terminal signals the whole group, and npm passes the signal on once more.
  process.kill(-demo.pid, 'SIGINT');
  process.kill(demo.pid, 'SIGINT');
  expect(await demo.exited).toBe(0);
  expect(running()).toEqual([]);

  const again = await startDemo(project);
  expect((await again.get(`/jobs/${id}`)).state).toBe('completed');
});

test("nothing outlives a killed demo, and it stays out of the project's own database", async () => {
  const project = createProject({ 'weir.config.ts': '' });
  const demo = await startDemo(project);
  await expect.poll(() => demo.completed('classify-review')).not.toEqual([]);
  expect(existsSync(join(project, '.weir/postgres'))).toBe(false);

  const running = trackDescendants(demo.pid);
  process.kill(demo.pid, 'SIGKILL');
  await expect.poll(running, { timeout: 45_000 }).toEqual([]);
});

test("with DATABASE_URL the demo keeps to a schema of its own, and refuses another application's database", async () => {
  const db = await createTestDatabase({ migrated: false });
  onTestFinished(db.drop);
  const env = { DATABASE_URL: db.url };
  const project = createProject();
  const demo = await startDemo(project, env);
  await expect.poll(() => demo.completed('send-confirmation')).not.toEqual([]);
  process.kill(demo.pid, 'SIGTERM');
  expect(await demo.exited).toBe(0);
  const schemas = await db.sql`select distinct schemaname from pg_stat_user_tables order by 1`.values();
  expect(schemas.flat()).toEqual(['weir', 'weir_demo']);
  expect(existsSync(join(project, '.weir'))).toBe(false);

  const again = await startDemo(project, env);
  process.kill(again.pid, 'SIGTERM');
  await again.exited;

  await runWeir(project, ['init']);
  const work = startWeir(project, ['work'], env);
  await expect.poll(() => db.sql`select from weir.workers where pool = 'default'`).not.toHaveLength(0);
  process.kill(work.pid, 'SIGTERM');
  await work.exited;
  expect(await runWeir(project, ['demo'], env)).toEqual({
    code: 1,
    output: expect.stringContaining('already serves another application'),
  });
});
