import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Account } from '../../lib/db/local/account.ts';
import { createProject, startProgram } from '../support/command.ts';
import { followSignInLink } from '../support/sign-in.ts';

/** Runs a command, whose arguments hold no spaces, and gives its stdout. It must succeed. */
export function run(cwd: string, command: string, env = {}, account: Account = {}): Promise<string> {
  const [program, ...args] = command.split(' ');
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 26, ...account };
  return new Promise((resolve, reject) => {
    execFile(program!, args, options, (error, out) =>
      error ? reject(new Error(`${error.message}\n${out}`)) : resolve(out),
    );
  });
}

/** Packs `checkout` into `folder`, and gives the tarball's path. */
export async function pack(checkout: string, folder: string, flags = ''): Promise<string> {
  const output = await run(checkout, `npm pack --silent --pack-destination ${folder} ${flags}`.trim());
  return join(folder, output.trim().split('\n').at(-1)!);
}

export const npmInstall = 'npm install --prefer-offline --no-audit --no-fund';

const config = `
  import { setTimeout as sleep } from 'node:timers/promises';
  import { defineConfig, defineJob } from 'weir-queue';
  import { z } from 'zod';

  export const summarise = defineJob('summarise', {
    input: z.object({ tenant: z.string() }),
    concurrencyGroup: (input) => 'tenant:' + input.tenant,
    costUnits: 5,
    async run(): Promise<{ from: number; to: number }> {
      const from = Date.now();
      await sleep(300);
      return { from, to: Date.now() };
    },
  });

  export default defineConfig({ jobs: [summarise], groups: { 'tenant:*': { costBudget: 10 } } });`;

const enqueue = `
  createClient()
    .enqueueMany('summarise', Array(6).fill({ tenant: 'acme' }))
    .then((jobs) => console.log(jobs.length));`;

/** A user's project, outside the checkout, with a TypeScript config and a script that enqueues. */
export function createUserProject(type: 'module' | 'commonjs'): string {
  const load =
    type === 'module'
      ? "import { createClient } from 'weir-queue';"
      : "const { createClient } = require('weir-queue');";
  return createProject({
    'package.json': JSON.stringify({ name: 'user', private: true, type }),
    'weir.config.ts': config,
    'enqueue.js': load + enqueue,
  });
}

/** Starts the installed `weir dev`, and expects the project's jobs to run in budget and to be on the dashboard. */
export async function expectJobsUnderBudget(project: string, account: Account = {}): Promise<void> {
  const env = { HOME: project };
  const dev = startProgram(project, ['node_modules/.bin/weir', 'dev', '--port', '0'], env, account);
  const link = await dev.prints(/Dashboard: (\S+)\n/);
  const get = await followSignInLink(link);
  expect(await run(project, 'node enqueue.js', env, account)).toBe('6\n');

  await expect.poll(async () => (await get('/jobs?state=completed')).items).toHaveLength(6);
  const { items } = await get('/jobs?state=completed');
  const spans = await Promise.all(items.map(async ({ id }) => (await get(`/jobs/${id}`)).result));
  const runningAt = (time: number) => spans.filter(({ from, to }) => from <= time && time < to).length;
  // The worker has ten slots, so only the budget can have kept it to two.
  expect(Math.max(...spans.map(({ from }) => runningAt(from)))).toBe(2);
  expect(await get('/groups/tenant:acme')).toMatchObject({ costBudget: 10 });

  // The page draws what those routes give, so it remains to see that it and its scripts were shipped.
  const page = await get.page(`/jobs/${items[0].id}`);
  const assets = new Set(page.match(/\/_next\/static\/[\w./~-]+\.(js|css)/g));
  expect(assets.size).toBeGreaterThan(1);
  for (const asset of assets) await get.page(asset);

  process.kill(dev.pid, 'SIGTERM');
  expect(await dev.exited).toBe(0);
  expect(dev.output()).not.toMatch(/error|warn/i);
}

/** Copies a file of the checkout's into a project, as a user would have written it. */
export function copyAsUser(from: string, to: string): void {
  writeFileSync(to, readFileSync(from, 'utf8').replace('../../lib/index.ts', 'weir-queue'));
}
