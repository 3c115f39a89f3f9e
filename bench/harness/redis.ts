import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { freePort } from '../../dist/lib/ports.js';
import type { Store } from './postgres.ts';

/** The version of the `redis-server` on the PATH. */
export function redisVersion(): string {
  try {
    return /v=(\S+)/.exec(execFileSync('redis-server', ['--version'], { encoding: 'utf8' }))?.[1] ?? '';
  } catch {
    throw new Error(
      'There is no redis-server on the PATH. Install it, or leave bullmq-redis out of --systems.',
    );
  }
}

/** An empty Redis on loopback. It keeps an append-only file, which it syncs as often as `fsync` says. */
export async function startRedis(fsync: string): Promise<Store> {
  const dir = mkdtempSync(join(tmpdir(), 'weir-redis-'));
  const port = await freePort([]);
  const settings = {
    port,
    dir,
    bind: '127.0.0.1',
    save: '',
    appendonly: 'yes',
    appendfsync: fsync,
    'maxmemory-policy': 'noeviction',
  };
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const server = spawn('redis-server', flags, { stdio: ['ignore', 'pipe', 2] });
  const exited = new Promise((resolve) => server.once('exit', resolve));
  const discard = () => {
    server.kill('SIGKILL');
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  };
  process.once('exit', discard);

  await new Promise((resolve, reject) => {
    let last = '';
    createInterface(server.stdout as NodeJS.ReadableStream).on('line', (line) => {
      last = line;
      if (line.includes('Ready to accept connections')) resolve(line);
    });
    server.once('close', () => reject(new Error(`Redis did not start: ${last}`)));
  });
  return {
    url: `redis://127.0.0.1:${port}`,
    stop() {
      process.off('exit', discard);
      discard();
      return exited;
    },
  };
}
