import { mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { WeirError } from '../../errors.ts';
import { freePort } from '../../ports.ts';
import { resolveDatabaseUrl } from '../url.ts';
import { machineDirectories } from './binaries.ts';
import { openCluster } from './cluster.ts';
import { type Keeper, startKeeper } from './keeper.ts';
import { findPostmaster } from './postmaster.ts';
import { projectStateDirectory, readLocalUrl, urlFile } from './project.ts';

/** A database that accepts connections. */
export interface LocalDatabase {
  url: string;
  /** Stops the server if this call started it, and otherwise does nothing. */
  stop(): Promise<void>;
}

/** Options of {@link startLocalDatabase}. */
export interface LocalDatabaseOptions {
  /** Where the data is kept; by default `.weir` in the project's root. */
  directory?: string;
  /** Postgres settings, such as `{ max_connections: 300 }`. */
  settings?: Record<string, string | number>;
  /** The folders to search for `initdb` before using the embedded Postgres. */
  searchPath?: string[];
  /** The server does not keep this process alive, and stops when it ends. */
  unref?: boolean;
}

const START_TIMEOUT_MS = 120_000;

/** Failures that another try cures: a lost race for the port or the data, or a killed server's last children. */
const PASSING_FAILURES = /Address already in use|lock file "postmaster.pid"|pre-existing shared memory block/;

/** Gives DATABASE_URL if it is set; else the project's own Postgres, started unless it is already running. */
export async function startLocalDatabase(options: LocalDatabaseOptions = {}): Promise<LocalDatabase> {
  if (process.env.DATABASE_URL?.trim()) return { url: resolveDatabaseUrl(), stop: async () => {} };
  return launch(resolve(options.directory ?? projectStateDirectory()), options, false);
}

/** Starts an empty Postgres, whatever DATABASE_URL says, and deletes it when it stops. */
export async function startTemporaryDatabase(
  options: Omit<LocalDatabaseOptions, 'directory'> = {},
): Promise<LocalDatabase> {
  const directory = mkdtempSync(join(tmpdir(), 'weir-postgres-'));
  return launch(directory, options, true).catch((error) => {
    rmSync(directory, { recursive: true, force: true });
    throw error;
  });
}

async function launch(
  directory: string,
  options: LocalDatabaseOptions,
  temporary: boolean,
): Promise<LocalDatabase> {
  const cluster = await openCluster(directory, options.searchPath ?? machineDirectories());
  const logFile = join(directory, 'postgres.log');
  let keeper: Keeper | undefined;

  for (const deadline = Date.now() + START_TIMEOUT_MS; Date.now() < deadline; await sleep(25)) {
    const running = await findPostmaster(cluster.data);
    if (running?.ready) {
      const url = `postgres://weir:${cluster.password}@127.0.0.1:${running.port}/postgres`;
      publishUrl(directory, url);
      if (options.unref) keeper?.unref();
      if (keeper && running.pid === (await keeper.pid)) return { url, stop: keeper.stop };
      await keeper?.stop();
      return { url, stop: async () => {} };
    }
    if (running || (keeper && !keeper.hasExited())) continue;
    if (keeper) throwUnlessPassing(logFile);

    const port = await freePort(lastPort(directory));
    const settings = {
      ...options.settings,
      port,
      listen_addresses: '127.0.0.1',
      unix_socket_directories: '',
      // The role is `weir`, so by default an application's own tables would land in Weir's schema.
      search_path: 'public',
    };
    writeFileSync(logFile, '', { mode: 0o600 });
    keeper = startKeeper(cluster, settings, logFile, temporary ? [cluster.data, directory] : []);
  }
  await keeper?.stop();
  throw new WeirError(
    'unavailable',
    `The local database did not start within ${START_TIMEOUT_MS / 1000} s. See ${logFile}.`,
  );
}

/** Keeping the port lets an application that outlives the database reconnect to it. */
function lastPort(directory: string): number[] {
  const url = readLocalUrl(directory);
  return url && URL.canParse(url) ? [Number(new URL(url).port)] : [];
}

function publishUrl(directory: string, url: string): void {
  const draft = `${urlFile(directory)}.${process.pid}`;
  writeFileSync(draft, `${url}\n`, { mode: 0o600 });
  renameSync(draft, urlFile(directory));
}

function throwUnlessPassing(logFile: string): void {
  const log = readFileSync(logFile, 'utf8').trim();
  if (PASSING_FAILURES.test(log)) return;
  throw new WeirError(
    'unavailable',
    `The local database did not start. Postgres said:\n${log.split('\n').slice(-10).join('\n')}`,
  );
}
