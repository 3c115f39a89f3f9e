import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { freePort } from '../../lib/ports.ts';
import { findPgbouncer } from '../../scripts/pgbouncer.js';

/** Runs PgBouncer in transaction mode on loopback, in front of a Postgres of the test's, until the test ends. */
export async function startPgbouncer(databaseUrl: string, settings: Record<string, string | number> = {}) {
  const pgbouncer = findPgbouncer();
  if (!pgbouncer) throw new Error('There is no PgBouncer 1.21 or later. `npm run test:long` fetches one.');
  const url = new URL(databaseUrl);
  const folder = mkdtempSync(join(tmpdir(), 'weir-pgbouncer-'));
  chmodSync(folder, 0o755);
  const all = {
    listen_addr: '127.0.0.1',
    listen_port: await freePort(),
    unix_socket_dir: '',
    auth_type: 'scram-sha-256',
    auth_file: join(folder, 'users'),
    pool_mode: 'transaction',
    default_pool_size: 8,
    // Otherwise a quiet client keeps getting the same server connection, which hides any use of its session.
    server_round_robin: 1,
    log_connections: 0,
    log_disconnections: 0,
    ...(userInfo().uid === 0 && { user: 'nobody' }),
    ...settings,
  };
  const lines = Object.entries(all).map(([name, value]) => `${name} = ${value}`);
  writeFileSync(all.auth_file, `"${url.username}" "${url.password}"\n`);
  writeFileSync(
    join(folder, 'pgbouncer.ini'),
    ['[databases]', `* = host=${url.hostname} port=${url.port}`, '[pgbouncer]', ...lines, ''].join('\n'),
  );

  const child = spawn(pgbouncer, [join(folder, 'pgbouncer.ini')], { stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text) => {
    log += text;
  });
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await closed;
    rmSync(folder, { recursive: true });
  });
  await expect.poll(() => log).toMatch(/process up/);
  url.port = String(all.listen_port);
  return { url: url.href, log: () => log };
}
