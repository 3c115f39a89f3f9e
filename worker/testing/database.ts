import { randomBytes } from 'node:crypto';
import postgres from 'postgres';
import { connect, type Sql } from '../../lib/db/connect.ts';
import { type LocalDatabase, startTemporaryDatabase } from '../../lib/db/local/index.ts';
import { resolveDatabaseUrl } from '../../lib/db/url.ts';
import { WeirError } from '../../lib/errors.ts';
import { searchPath } from './clock.ts';

/** An empty database that one test has to itself. */
export interface ScratchDatabase {
  url: string;
  /** Disconnects whoever is left, and deletes it. */
  drop(): Promise<void>;
}

const insufficientPrivilege = '42501';

let privateServer: Promise<LocalDatabase> | undefined;

/** By the URL of each database made here, its server's. A test may have put the first in DATABASE_URL. */
const servers = new Map<string, string>();

/** Creates a database on the server that `explicit` or DATABASE_URL names, else on one that ends with this process. */
export async function createScratchDatabase(explicit?: string): Promise<ScratchDatabase> {
  const serverUrl = await findServer(explicit);
  const name = `weir_test_${Math.floor(Date.now() / 1000)}_${randomBytes(6).toString('hex')}`;
  await administer(serverUrl, async (sql) => {
    await dropAbandoned(sql);
    await sql`create database ${sql(name)} encoding 'UTF8' template template0`.catch(explainRefusal);
    await sql.unsafe(`
      alter database ${name} set search_path = ${searchPath};
      alter database ${name} set synchronous_commit = off`);
  });
  // Not `new URL`, which refuses a list of hosts.
  const url = serverUrl.replace(/^([^/]+\/\/[^/?]*)[^?]*/, `$1/${name}`);
  servers.set(url, serverUrl);
  return {
    url,
    drop: () => administer(serverUrl, (sql) => sql`drop database if exists ${sql(name)} with (force)`),
  };
}

async function findServer(explicit?: string): Promise<string> {
  if (explicit?.trim() || process.env.DATABASE_URL?.trim()) {
    const url = resolveDatabaseUrl(explicit);
    return servers.get(url) ?? url;
  }
  privateServer ??= startTemporaryDatabase({
    settings: { max_connections: 300, fsync: 'off', full_page_writes: 'off' },
    unref: true,
  });
  return (await privateServer).url;
}

/** Deletes what tests that were killed, or never closed their client, left on the server over a day ago. */
async function dropAbandoned(sql: Sql): Promise<void> {
  const abandoned = await sql<{ name: string }[]>`
    select datname as name from pg_database
    where pg_get_userbyid(datdba) = current_user
      and substring(datname from '^weir_test_([0-9]{10})_[0-9a-f]{12}$')::bigint < ${Math.floor(Date.now() / 1000) - 86_400}
      and not exists (select from pg_stat_activity where datid = pg_database.oid)`;
  for (const { name } of abandoned) await sql`drop database if exists ${sql(name)}`;
}

async function administer(serverUrl: string, work: (sql: Sql) => Promise<unknown>): Promise<void> {
  const sql = connect(serverUrl, { maxConnections: 1 });
  try {
    await work(sql);
  } finally {
    await sql.end();
  }
}

function explainRefusal(error: unknown): never {
  if (!(error instanceof postgres.PostgresError && error.code === insufficientPrivilege)) throw error;
  throw new WeirError(
    'forbidden',
    "createTestWeir makes a database of its own, and this URL's role may not. " +
      'Give the role CREATEDB, or unset DATABASE_URL to test on a private Postgres.',
    { cause: error },
  );
}
