import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { issueLink } from '../../lib/auth/sign-in-link.ts';
import { userOperations } from '../../lib/auth/users.ts';
import { createClient } from '../../lib/index.ts';
import { perform, roles } from '../../lib/operations/operation.ts';
import { weirBin } from '../support/build.ts';
import { createTestDatabase, type TestDatabase } from '../support/database.ts';

export const password = 'correct horse battery';

/** What a handler noted, from inside its worker process. */
export interface HandlerEvent {
  event: 'start' | 'end';
  id: string;
  label: string;
  pid: number;
  at: number;
}

interface StackOptions {
  workers?: boolean;
  /** The stack drops it when it stops. */
  database?: TestDatabase;
  dashboardArgs?: string[];
  /** The `alerts` of the workers' config. */
  alerts?: object;
  env?: Record<string, string>;
}

export type Stack = Awaited<ReturnType<typeof startStack>>;

/** A database of its own, the built dashboard and, unless told otherwise, `weir work` with two worker processes. */
export async function startStack({ workers = true, dashboardArgs = [], ...options }: StackOptions = {}) {
  const database = options.database ?? (await createTestDatabase());
  const folder = mkdtempSync(join(tmpdir(), 'weir-dashboard-'));
  const eventsFile = join(folder, 'events.jsonl');
  writeFileSync(eventsFile, '');
  const weir = createClient({ databaseUrl: database.url });
  const context = { sql: database.sql, actor: { name: 'set-up', role: 'admin' as const } };
  const stops: (() => Promise<unknown>)[] = [];

  function start(...args: string[]) {
    const env = {
      ...process.env,
      DATABASE_URL: database.url,
      WEIR_TEST_ALERTS: JSON.stringify(options.alerts ?? {}),
      ...options.env,
    };
    const child = spawn(process.execPath, [weirBin, ...args], { cwd: folder, env });
    const closed = once(child, 'close');
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
    const stop = () => (child.kill() ? closed : Promise.resolve());
    stops.push(stop);
    /** Waits for `check` to give something, and fails at once if the command has ended. */
    async function until<Found>(check: (output: string) => Found | Promise<Found>) {
      for (;;) {
        const found = await check(output);
        if (found) return found;
        if (child.exitCode !== null) throw new Error(`weir ${args[0]} ended: ${output}`);
        await sleep(50);
      }
    }
    return { stop, until };
  }

  async function startDashboard(port: string) {
    const server = start('dashboard', '--port', port, ...dashboardArgs);
    return { ...server, origin: await server.until((output) => output.match(/Dashboard: (\S+)\n/)?.[1]) };
  }

  async function stop() {
    await Promise.all([weir.close(), ...stops.map((stopOne) => stopOne())]);
    await database.drop();
    rmSync(folder, { recursive: true });
  }

  try {
    const supervisor = workers && start('work', '--config', join(import.meta.dirname, 'weir.config.ts'));
    for (const role of roles)
      await perform(userOperations.add, context, { email: `${role}@example.com`, role, password });
    let dashboard = await startDashboard('0');
    const { origin } = dashboard;
    if (supervisor)
      await supervisor.until(async () => (await database.sql`select from weir.live_workers`).length === 2);
    return {
      origin,
      url: database.url,
      weir,
      sql: database.sql,
      stop,
      stopWorkers: async () => supervisor?.stop(),
      stopDashboard: () => dashboard.stop(),
      async restartDashboard() {
        dashboard = await startDashboard(new URL(origin).port);
      },
      signInLink: async (role: string) =>
        (await perform(issueLink, context, { url: origin, email: `${role}@example.com` })).url,
      /** Lets the failing or held jobs with this label succeed from now on. */
      fix: (label: string) => writeFileSync(join(folder, `${label}.fixed`), ''),
      /** Makes the config throw in each new worker, until the function that it gives is called. */
      breakRelease() {
        writeFileSync(join(folder, 'release.broken'), '');
        return () => rmSync(join(folder, 'release.broken'));
      },
      events: (label: string): HandlerEvent[] =>
        readFileSync(eventsFile, 'utf8')
          .split('\n')
          .slice(0, -1)
          .map((line) => JSON.parse(line))
          .filter((event) => event.label === label),
      reaches: (id: string, state: string) =>
        expect.poll(async () => (await weir.jobs.get(id))?.state, { intervals: [50] }).toBe(state),
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
