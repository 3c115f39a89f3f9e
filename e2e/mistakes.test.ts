import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '../lib/ports.ts';
import { createProject, runWeir } from './support/command.ts';
import { createTestDatabase } from './support/database.ts';

// A newcomer's usual mistakes with `weir work`. Those with the other commands are in commands.test.ts.

const withConfig = (options = '') =>
  createProject({
    'weir.config.ts': `import { defineConfig } from 'weir-queue'; export default defineConfig({ ${options} });`,
  });

async function expectRefusal(project: string, args: string, message: RegExp, env?: Record<string, string>) {
  expect(await runWeir(project, args.split(' '), env)).toEqual({
    code: 1,
    output: expect.stringMatching(message),
  });
}

test.each(['dev', 'work'])('weir %s with no config says how to get one', async (command) => {
  await expectRefusal(createProject(), command, /^error: There is no weir.config.ts .* Run `weir init`.*\n$/);
});

test('a mistyped option or config key is named beside the right one', async () => {
  await expectRefusal(
    withConfig(),
    'work --concurency 3',
    /'--concurency'\n\(Did you mean --concurrency\?\)/,
  );
  await expectRefusal(
    withConfig('queues: { mail: { costBudjet: 1 } }'),
    'work',
    /^error: .*queues.mail has no option 'costBudjet'\. Its options are costBudget.*\n +at .*weir.config.ts:1:\d+\)?\n$/,
  );
});

test('a database that is absent or not migrated stops the workers with one line', async () => {
  const database = await createTestDatabase({ migrated: false });
  onTestFinished(database.drop);
  await expectRefusal(withConfig(), 'work', /^error: .*Run `weir migrate`\.\n$/, {
    DATABASE_URL: database.url,
  });
  await expectRefusal(withConfig(), 'work', /^error: Cannot reach the database.*DATABASE_URL is right\.\n$/, {
    DATABASE_URL: `postgres://weir@127.0.0.1:${await freePort()}/weir`,
  });
});

test('a health port that is in use names the flag to change', async () => {
  const squatter = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  const flags = `--health-host 127.0.0.1 --health-port ${(squatter.address() as AddressInfo).port}`;
  await expectRefusal(withConfig(), `work ${flags}`, /^error: .*already in use.*Check --health-port.*\n$/);
});

test("an application's table may have the name of one of Weir's in the local database", async () => {
  const { sql, drop } = await createTestDatabase();
  onTestFinished(drop);
  await sql`create table users (id integer)`;
  expect(await sql`select from public.users`).toHaveLength(0);
});
