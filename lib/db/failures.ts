/** Why the database cannot serve a query that has nothing wrong with it. */
export type DatabaseFailure = 'unreachable' | 'refused' | 'interrupted' | 'not_migrated';

/** Node's, the driver's and Postgres's error codes. */
const CODES: [DatabaseFailure, RegExp][] = [
  ['unreachable', /^E(CONNREFUSED|CONNRESET|HOSTUNREACH|NETUNREACH|NOTFOUND|AI_AGAIN|TIMEDOUT|PIPE)$/],
  ['unreachable', /^(CONNECT_TIMEOUT|CONNECTION_CLOSED|TLS_HANDSHAKE_FAILED|SSL_NOT_SUPPORTED|08...)$/],
  // Bad credentials, no such database, too many connections, starting or stopping.
  ['refused', /^(28...|3D000|53300|57P0.)$/],
  // Out of time, cancelled, out of disk or memory, or a standby during a failover.
  ['interrupted', /^(QUERY_TIMEOUT|QUEUE_TIMEOUT|CONNECTION_DESTROYED|57014|53[12]00|25006)$/],
  // A commit that no standby confirmed, or a transaction that the server ended for taking too long.
  ['interrupted', /^(UNREPLICATED|25P03|25P04)$/],
];

/** No such schema, table or function. */
const MISSING = /^(3F000|42P01|42883)$/;

/** Tells an outage from a fault in the query; null for any other error. */
export function databaseFailure(error: unknown): DatabaseFailure | null {
  if (!(error instanceof Error)) return null;
  const { code = '', syscall } = error as NodeJS.ErrnoException;
  if (MISSING.test(code) && error.message.includes('weir')) return 'not_migrated';
  // A stopped server's Unix socket is a missing file.
  if (code === 'ENOENT' && syscall === 'connect') return 'unreachable';
  return CODES.find(([, codes]) => codes.test(code))?.[0] ?? databaseFailure(error.cause);
}
