import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect } from '../../lib/db/connect.ts';
import { startLocalDatabase } from '../../lib/db/local/index.ts';
import { findPostmaster } from '../../lib/db/local/postmaster.ts';
import { migrate } from '../../lib/db/migrate.ts';

/** A Postgres that the test may stop, and start again on the same port. */
export async function startOwnServer() {
  const directory = mkdtempSync(join(tmpdir(), 'weir-restart-'));
  let server = await startLocalDatabase({ directory });
  const sql = connect(server.url);
  await migrate(sql);
  return {
    url: server.url,
    sql,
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
    async start() {
      server = await startLocalDatabase({ directory });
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
