import { execFile } from 'node:child_process';
import { expect, test } from 'vitest';
import { weirBin } from './support/build.ts';
import { createProject } from './support/command.ts';
import { setUpOperations } from './support/operations.ts';

const config = `
  import { defineConfig, defineJob } from 'weir-queue';
  const validate = (value) => (value.to ? { value } : { issues: [{ path: ['to'], message: 'Required' }] });
  const input = { '~standard': { version: 1, vendor: 'test', validate } };
  export default defineConfig({ jobs: [defineJob('mail', { input, run() {} })] });`;

test('a file is enqueued whole or not at all, and an error names its line', async () => {
  const { sql, url, counted } = await setUpOperations();
  const cwd = createProject({
    'weir.config.js': config,
    'good.jsonl': '\ufeff{"to":"ada","id":1}\r\n\r\n{"to":"bob","id":2}\r\n',
    'unfit.json': '[\n{"to":"eve"},\n{"ot":"joe"}\n]',
  });
  const enqueue = (args: string, stdin = '') =>
    new Promise<string>((resolve) => {
      const argv = [weirBin, 'jobs', 'enqueue', 'mail', ...args.split(' ')];
      const env = { ...process.env, DATABASE_URL: url };
      const child = execFile(process.execPath, argv, { cwd, env }, (_, out, err) =>
        resolve(`${child.exitCode} ${out}${err}`),
      );
      child.stdin!.end(stdin);
    });

  const keyed = '--no-config --idempotency-key-from id';
  expect(await enqueue('--file unfit.json')).toMatch(/^1 .*line 3 of unfit.json: .*input.to: Required/);
  expect(await enqueue(`--file - ${keyed}`, '{"id":1}\n\n{}')).toMatch(
    /^1 .*line 3 of standard input: .*field id/,
  );
  expect(await enqueue('--file -', '\n')).toMatch(/^1 .*standard input is empty/);
  await counted({ waiting: 0 });

  expect(await enqueue('--file good.jsonl --idempotency-key-from id --tag import')).toBe(
    '0 Enqueued 2 jobs.\n',
  );
  expect(await enqueue(`--file - ${keyed}`, '[{"id":2},{"id":3,"to":"eve"}]')).toBe(
    '0 Enqueued 1 job. 1 was already there.\n',
  );
  const jobs = await sql`select input ->> 'to' as to, tags from weir.jobs order by id`;
  expect([...jobs]).toEqual([
    { to: 'ada', tags: ['import'] },
    { to: 'bob', tags: ['import'] },
    { to: 'eve', tags: null },
  ]);
});
