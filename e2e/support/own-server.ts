import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect } from '../../lib/db/connect.ts';
import { type LocalDatabaseOptions, startLocalDatabase } from '../../lib/db/local/index.ts';
import { findPostmaster } from '../../lib/db/local/postmaster.ts';
import { migrate } from '../../lib/db/migrate.ts';

interface OwnServerOptions extends Pick<LocalDatabaseOptions, 'settings'> {
  migrated?: boolean;
  /** The data folder of a stopped server, of which this one is to be a standby. */
  standbyOf?: string;
}

/** A Postgres that the test may stop, and start again on the same port. */
export async function startOwnServer({ settings, standbyOf, migrated = !standbyOf }: OwnServerOptions = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'weir-restart-'));
  if (standbyOf) {
    execFileSync('cp', ['-a', standbyOf, join(directory, 'postgres')]);
    writeFileSync(join(directory, 'postgres/standby.signal'), '');
  }
  let server = await startLocalDatabase({ directory, settings });
  const sql = connect(server.url);
  if (migrated) await migrate(sql);
  return {
    url: server.url,
    sql,
    data: realpathSync(join(directory, 'postgres')),
    /** What it has logged since its last start. */
    log: () => readFileSync(join(directory, 'postgres.log'), 'utf8'),
    stop: () => server.stop(),
    /** Ends it with no shutdown, so that the next start has to recover. */
    async kill() {
      const { pid } = (await findPostmaster(join(directory, 'postgres')))!;
      // Stopped, it neither forks nor reaps, so the list of its children stays true.
      process.kill(pid, 'SIGSTOP');
      const children = execFileSync('pgrep', ['-P', String(pid)], { encoding: 'utf8' })
        .trim()
        .split('\n');
      for (const member of [...children.map(Number), pid]) process.kill(member, 'SIGKILL');
      await server.stop();
    },
    async start(changes: OwnServerOptions['settings'] = {}) {
      server = await startLocalDatabase({ directory, settings: { ...settings, ...changes } });
    },
    async drop() {
      await sql.end({ timeout: 1 });
      await server.stop();
      for (const path of [realpathSync(join(directory, 'postgres')), directory]) {
        rmSync(path, { recursive: true, force: true });
      }
    },
  };
}
