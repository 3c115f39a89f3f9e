import { connect, type Sql } from '../lib/db/connect.ts';
import { assertMigrated } from '../lib/db/migrate.ts';
import { connectionsFor } from '../lib/pools/connections.ts';

/** Opens a pool, and fails at once if the database is not there or not ready for this release. */
export async function connectMigrated(databaseUrl: string): Promise<Sql> {
  const sql = connect(databaseUrl, { maxConnections: connectionsFor.supervision });
  try {
    await assertMigrated(sql);
    return sql;
  } catch (error) {
    await sql.end({ timeout: 1 });
    throw error;
  }
}
