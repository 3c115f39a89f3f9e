import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import type { Socket } from 'node:net';
import { program } from './binaries.ts';
import type { Cluster } from './cluster.ts';

/** A Postgres server that this process started. */
export interface Keeper {
  /** The server's process id, or undefined if it could not be spawned. */
  pid: Promise<number | undefined>;
  hasExited(): boolean;
  /** Lets this process end, and the server with it. */
  unref(): void;
  stop(): Promise<void>;
}

// Postgres's parent. Input from the launcher asks for a fast shutdown. If the input closes instead, the
// launcher has died, and its workers get a few seconds on their open connections to record their jobs.
// The script is inline so that it runs the same from source and from dist/.
const KEEPER = `
const { spawn, spawnSync } = require('node:child_process');
const { postgres, pgCtl, flags, account, data, discard } = JSON.parse(process.argv[1]);
const server = spawn(postgres, flags, { ...account, cwd: data, stdio: ['ignore', 2, 2], windowsHide: true });
let stopping = false;
const signalServer = (signal) => {
  stopping = true;
  spawnSync(pgCtl, ['kill', signal, String(server.pid)], account);
};
const stop = () => signalServer('INT');
const stopSoon = () => {
  signalServer('TERM');
  setTimeout(stop, 5000);
};
server.on('exit', () => {
  if (stopping) for (const path of discard) require('node:fs').rmSync(path, { recursive: true, force: true });
  process.exit();
});
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
process.stdin.on('data', stop).on('close', stopSoon);
process.stdout.on('error', stop).write(String(server.pid));
`;

/** Starts Postgres with `settings`, logging to `logFile`. The `discard` folders are deleted once it is stopped. */
export function startKeeper(
  { data, account, binaries }: Cluster,
  settings: Record<string, string | number>,
  logFile: string,
  discard: string[],
): Keeper {
  const flags = [
    '-D',
    data,
    ...Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]),
  ];
  const postgres = program(binaries.directory, 'postgres');
  const pgCtl = program(binaries.directory, 'pg_ctl');
  const log = openSync(logFile, 'a', 0o600);
  // Detached, so that Ctrl-C does not take the database away from workers that are still finishing.
  const child = spawn(
    process.execPath,
    ['-e', KEEPER, JSON.stringify({ postgres, pgCtl, flags, account, data, discard })],
    {
      detached: true,
      windowsHide: true,
      stdio: ['pipe', 'pipe', log],
      // The application's secrets are not for another account. macOS needs a valid locale to start Postgres.
      env: {
        PATH: process.env.PATH,
        SYSTEMROOT: process.env.SYSTEMROOT,
        LC_ALL: 'C',
        NODE_ENV: 'production',
      },
    },
  );
  closeSync(log);
  const exited = new Promise<undefined>((resolve) => child.once('exit', () => resolve(undefined)));
  const announced = new Promise<number>((resolve) =>
    child.stdout?.once('data', (pid) => resolve(Number(pid))),
  );
  return {
    pid: Promise.race([announced, exited]),
    hasExited: () => child.exitCode !== null || child.signalCode !== null,
    unref() {
      for (const handle of [child, child.stdin as Socket, child.stdout as Socket]) handle.unref();
    },
    async stop() {
      // The pipe is already broken if the server has just ended by itself.
      child.stdin?.on('error', () => {}).end('stop');
      await exited;
    },
  };
}
