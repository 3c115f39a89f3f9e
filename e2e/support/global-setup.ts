import { join } from 'node:path';
import postgres from 'postgres';
import { startTemporaryDatabase } from '../../lib/db/local/index.ts';
import { migrate } from '../../lib/db/migrate.ts';
import { packageRoot } from '../../lib/package.ts';
import { refreshDist } from './build.ts';

const settings = {
  max_connections: 300,
  fsync: 'off',
  full_page_writes: 'off',
  // A client that one test freezes in the middle of its login holds up every test's `drop database` for this long.
  authentication_timeout: '15s',
};

/** Gives a vitest or Playwright run a Postgres of its own with a migrated template, and a fresh dist/. */
export default async function setUp(): Promise<() => Promise<void>> {
  // No test may fall back on the developer's own database.
  delete process.env.DATABASE_URL;
  // The tests start Node some hundreds of times, on the same modules.
  process.env.NODE_COMPILE_CACHE = join(packageRoot, 'node_modules/.cache/compiled');
  const [server] = await Promise.all([startTemporaryDatabase({ settings }), refreshDist()]);
  process.env.WEIR_TEST_SERVER_URL = server.url;

  const admin = postgres(server.url, { max: 1 });
  const template = postgres(server.url, { max: 1, database: 'weir_template' });
  try {
    await admin`create database weir_template`;
    await migrate(template);
  } catch (error) {
    // Only the tests that need a database should fail.
    const { message, where, query, position } = error as Record<string, string | undefined>;
    const near = position && query?.slice(Math.max(0, Number(position) - 200), Number(position) + 100);
    process.env.WEIR_TEST_MIGRATION_ERROR = [message, where, near].filter(Boolean).join('\n');
  } finally {
    await Promise.all([admin.end(), template.end()]);
  }
  return server.stop;
}
