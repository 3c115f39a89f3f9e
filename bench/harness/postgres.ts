import postgres, { type Sql } from 'postgres';
import { startTemporaryDatabase } from '../../dist/lib/db/local/index.js';
import type { Stop } from './launch.ts';

/** A place for one run's data, and a way to delete it. */
export interface Store {
  url: string;
  stop: Stop;
}

/** A Postgres of the benchmark's own, with default settings and durable commits. */
export async function startPostgres() {
  const server = await startTemporaryDatabase({ settings: { fsync: 'on', synchronous_commit: 'on' } });
  const admin = postgres(server.url, { max: 1 });
  const [setting] = await admin`show server_version`;
  return {
    url: server.url,
    version: String(setting?.server_version).split(' ')[0] as string,
    createDatabase: (name: string, template?: string) => createDatabase(admin, server.url, name, template),
    async stop() {
      await admin.end();
      await server.stop();
    },
  };
}

async function createDatabase(admin: Sql, serverUrl: string, name: string, template = 'template1') {
  await admin`create database ${admin(name)} template ${admin(template)}`;
  return {
    url: new URL(`/${name}`, serverUrl).href,
    stop: () => admin`drop database ${admin(name)} with (force)`,
  } satisfies Store;
}
