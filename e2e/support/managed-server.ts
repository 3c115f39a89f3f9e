import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, chownSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { startOwnServer } from './own-server.ts';

/** Everything that a role's owner might have changed, and that Weir must not depend on. */
const unusualSettings = {
  search_path: 'shop',
  TimeZone: 'Pacific/Chatham',
  DateStyle: 'SQL, DMY',
  IntervalStyle: 'iso_8601',
  bytea_output: 'escape',
  standard_conforming_strings: 'off',
  statement_timeout: '20s',
  idle_in_transaction_session_timeout: '5s',
};

/** Makes a certificate for 127.0.0.1 that signs itself, and so is its own authority. */
export function makeCertificate(folder: string, name: string): string {
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=${name}
    -addext subjectAltName=IP:127.0.0.1 -keyout ${name}.key -out ${name}.crt`;
  execFileSync('openssl', request.split(/\s+/), { cwd: folder, stdio: 'pipe' });
  const { uid, gid } = statSync(folder);
  for (const file of [`${name}.key`, `${name}.crt`]) {
    chownSync(join(folder, file), uid, gid);
    chmodSync(join(folder, file), 0o600);
  }
  return join(folder, `${name}.crt`);
}

/**
 * A Postgres as a cloud provider runs one, until the test ends. Its URL is for an empty database whose owner has
 * no other privilege, and has unusual settings. With `tls`, that role cannot connect without it.
 */
export async function startManagedServer({ isolation, tls }: { isolation: string; tls: boolean }) {
  const server = await startOwnServer({ migrated: false, settings: { fsync: 'off' } });
  onTestFinished(server.drop);
  const { sql, data } = server;
  const url = new URL('/shop', server.url);
  url.username = 'shop';
  url.password = randomBytes(12).toString('hex');
  await sql.unsafe(`create role shop login password '${url.password}'`);
  await sql.unsafe('create database shop owner shop');
  const settings = { ...unusualSettings, default_transaction_isolation: isolation };
  for (const [name, value] of Object.entries(settings)) {
    await sql.unsafe(`alter role shop set ${name} = '${value}'`);
  }
  if (!tls) return { ...server, url: url.href, certificate: '' };

  const certificate = makeCertificate(data, 'server');
  const rules = ['host all weir 127.0.0.1/32 scram-sha-256', 'hostssl shop shop 127.0.0.1/32 scram-sha-256'];
  writeFileSync(join(data, 'pg_hba.conf'), `${rules.join('\n')}\n`);
  await server.stop();
  await server.start({ ssl: 'on' });
  return { ...server, url: url.href, certificate };
}
