import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect } from '../../lib/db/connect.ts';
import { startLocalDatabase } from '../../lib/db/local/index.ts';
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
