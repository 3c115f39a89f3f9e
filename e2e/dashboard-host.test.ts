import { expect, onTestFinished, test } from 'vitest';
import { createProject, runWeir, startWeir } from './support/command.ts';
import { createTestDatabase } from './support/database.ts';

test('weir dashboard listens on the address that --host gives, and refuses an empty one', async () => {
  const { url, drop } = await createTestDatabase();
  onTestFinished(drop);
  const [project, env] = [createProject(), { DATABASE_URL: url }];

  const dashboard = startWeir(project, ['dashboard', '--host', '127.0.0.2', '--port', '0'], env);
  const origin = await dashboard.prints(/Dashboard: (\S+)\n/);
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.2:\d+$/);
  expect((await fetch(`${origin}/healthz`)).status).toBe(200);

  expect(await runWeir(project, ['dashboard', '--host', ''], env)).toEqual({
    code: 1,
    output: expect.stringContaining('It must be an address'),
  });
});
