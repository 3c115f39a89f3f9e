import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { tokenOperations } from '../../dist/lib/auth/tokens.js';
import { connect } from '../../dist/lib/db/connect.js';
import { startTemporaryDatabase } from '../../dist/lib/db/local/index.js';
import { migrate } from '../../dist/lib/db/migrate.js';
import { createClient } from '../../dist/lib/index.js';
import { perform } from '../../dist/lib/operations/operation.js';
import { fillHistory } from './fill-history.ts';
import { fillCompleted, fillOthers } from './fill-jobs.ts';
import { fillRuns, until } from './fill-runs.ts';
import type { Sizes } from './sizes.ts';

const weirBin = join(import.meta.dirname, '../../dist/worker/cli/main.js');

/** A filled database, its workers and its dashboard. */
export type Stack = Awaited<ReturnType<typeof startStack>>;

/** Starts Postgres, fills it, and runs the built `weir work` and `weir dashboard` on it. `defer` is told how to stop each. */
export async function startStack(sizes: Sizes, defer: (stop: () => Promise<unknown>) => void) {
  // The settings serve the fill: a load into an empty table then skips the log.
  const settings = { wal_level: 'minimal', max_wal_senders: 0, max_wal_size: '4GB', fsync: 'on' };
  const { url, stop } = await startTemporaryDatabase({ settings });
  defer(stop);
  const sql = connect(url, { deadlineSeconds: 0 });
  const weir = createClient({ databaseUrl: url });
  defer(() => Promise.all([sql.end({ timeout: 1 }), weir.close()]));

  function start(...args: string[]): () => string {
    const child = spawn(process.execPath, [weirBin, ...args], { env: { ...process.env, DATABASE_URL: url } });
    const closed = once(child, 'close');
    defer(async () => child.kill() && closed);
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
    return () => {
      if (child.exitCode !== null) throw new Error(`weir ${args[0]} ended: ${output}`);
      return output;
    };
  }
  async function step(what: string, work: () => Promise<unknown>): Promise<void> {
    const began = performance.now();
    await work();
    console.error(`${what}: ${((performance.now() - began) / 1000).toFixed(1)} s`);
  }

  await migrate(sql);
  await step('Completed jobs', () => fillCompleted(sql, sizes));
  await Promise.all([
    step('Other jobs', () => fillOthers(sql, sizes)),
    step('Metrics and audit log, meanwhile', async () => {
      await fillHistory(sql, sizes);
      await sql`vacuum weir.rollups`;
    }),
  ]);
  await step('Vacuum', async () => {
    await Promise.all([sql`vacuum weir.jobs`, sql`vacuum weir.finished`]);
    await sql`vacuum (analyze)`;
  });
  const workers = start('work', '--config', join(import.meta.dirname, 'weir.config.ts'));
  await until('the workers', async () => {
    workers();
    return (await sql`select from weir.live_workers`).length === 2;
  });
  await step('Runs and batches', async () => {
    await fillRuns(sql, weir, sizes);
    await sql`vacuum (analyze) weir.runs, weir.transitions, weir.branches, weir.batches`;
    await sql`checkpoint`;
  });

  const dashboard = start('dashboard', '--port', '0');
  const origin = () => dashboard().match(/Dashboard: (\S+)\n/)?.[1];
  await until('the dashboard', async () => origin());
  const api = `${origin()}/api/v1`;
  const actor = { name: 'bench', role: 'admin' } as const;
  const { token } = await perform(tokenOperations.create, { sql, actor }, actor);
  const send = (path: string, init?: RequestInit) =>
    fetch(api + path, { ...init, headers: { authorization: `Bearer ${token}` } });
  return { url, sql, weir, api, token, send };
}
