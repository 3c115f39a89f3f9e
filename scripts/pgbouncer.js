import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Where `npm run test:long` unpacks a PgBouncer if the machine has none that will do. */
export const pgbouncerFolder = fileURLToPath(new URL('../node_modules/.cache/pgbouncer', import.meta.url));

/** The pooler's tests run with and without prepared statements, which came in 1.21. */
function keepsPreparedStatements(path) {
  const { stdout } = spawnSync(path, ['--version'], { encoding: 'utf8' });
  const [, major, minor] = /PgBouncer (\d+)\.(\d+)/i.exec(stdout ?? '') ?? [];
  return Number(major) > 1 || Number(minor) >= 21;
}

/** The PgBouncer for the pooler's tests: PGBOUNCER_PATH, else the machine's, else the unpacked one. */
export function findPgbouncer() {
  const candidates = ['pgbouncer', '/usr/sbin/pgbouncer', join(pgbouncerFolder, 'pgbouncer')];
  return process.env.PGBOUNCER_PATH || candidates.find(keepsPreparedStatements);
}
