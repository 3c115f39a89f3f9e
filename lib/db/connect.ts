import postgres from 'postgres';
import { type Adapted, adapt } from './adapt.ts';
import { forDriver } from './driver-url.ts';
import { openSocket } from './socket.ts';

/** A connection pool. Result columns arrive in camelCase, `bigint` as strings, and JSON untouched. */
export type Sql = postgres.Sql;

/** A pool, or a transaction on one. */
export type Queryable = postgres.Sql | postgres.TransactionSql;

export interface ConnectOptions {
  maxConnections?: number;
  /** How long a query may wait and run, so that a dead network never hangs a caller. 0 is no limit. */
  deadlineSeconds?: number;
  /** Idle connections do not keep the process alive. */
  unref?: boolean;
  /** Hears the notifications of a `listen` statement. */
  onNotify?: (channel: string, payload: string) => void;
  /** Called when a connection has ended, for whatever reason. */
  onClose?: () => void;
}

const idleSeconds = 30;

/** The formats that the driver and Weir's SQL rely on. Poolers keep track of these, and refuse most others. */
const session = {
  application_name: 'weir',
  DateStyle: 'ISO, MDY',
  TimeZone: 'UTC',
  standard_conforming_strings: 'on',
};

const pools = new WeakMap<Sql, Adapted & { url: string }>();

/** Opens a pool lazily: nothing connects before the first query. */
export function connect(
  url: string,
  { maxConnections = 5, deadlineSeconds = 30, unref = false, onNotify, onClose }: ConnectOptions = {},
): Sql {
  const driverUrl = forDriver(url);
  const pool = postgres(driverUrl, {
    max: maxConnections,
    query_timeout: deadlineSeconds,
    // A transaction's wait for a connection is no query's.
    queue_timeout: deadlineSeconds,
    // So that a silent connection is replaced well inside the lease that it renews.
    cancel_timeout: Math.min(5, deadlineSeconds / 2 || 5),
    connect_timeout: 10,
    idle_timeout: idleSeconds,
    unref_sockets: unref,
    socket: ({ path, query_timeout }, host, port) =>
      openSocket(
        path ? { path } : { host, port },
        query_timeout && Math.max(idleSeconds, query_timeout) + 10,
      ),
    // A restarted database is found again within a second, well inside a lease.
    backoff: (attempt) => Math.min(0.05 * 2 ** attempt, 1),
    onnotice({ routine }) {
      if (routine === 'SyncRepWaitForLSN') adapted.noteUnreplicated();
    },
    onnotify: onNotify,
    onclose() {
      adapted.noteClosed();
      onClose?.();
    },
    transform: { column: { from: postgres.toCamel } },
    connection: session,
  });
  if (pool.options.host.length > 1) {
    // Any host of a list may be a standby, and one that does not answer must leave time to try the next.
    pool.options.target_session_attrs ||= 'read-write';
    pool.options.connect_timeout = 3;
  }
  const adapted = adapt(pool, !/[?&]prepare=/.test(driverUrl));
  pools.set(adapted.sql, { ...adapted, url });
  return adapted.sql;
}

/** Opens another pool on the database of one that {@link connect} opened. */
export function connectBeside(sql: Sql, options: ConnectOptions): Sql {
  const pool = pools.get(sql);
  if (!pool) throw new Error('This pool was not opened by connect().');
  return connect(pool.url, options);
}

/** Whether a pooler stands between this pool and Postgres. */
export async function isPooled(sql: Sql): Promise<boolean> {
  return (await pools.get(sql)?.surroundings())?.pooled ?? false;
}

/**
 * Runs one statement that takes the admission lock. What it reads after waiting for the lock must be
 * current, whatever the database's default isolation, and it must commit in the same round trip, so that a
 * frozen client holds nothing.
 */
export async function underAdmissionLock<Row extends postgres.Row>(
  sql: Sql,
  statement: postgres.PendingQuery<Row[]>,
): Promise<Row[]> {
  const [, rows] = await sql.batch([sql`set transaction_isolation = 'read committed'`, statement]);
  return rows;
}
