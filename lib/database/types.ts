/** An open transaction, or something else that keeps Postgres from removing dead rows. */
export interface Holder {
  type: 'session' | 'prepared' | 'slot';
  /** A session's process id, or the name of a prepared transaction or a replication slot. */
  id: string;
  application: string | null;
  user: string | null;
  address: string | null;
  /** Such as `idle in transaction`. */
  state: string | null;
  /** Null where Postgres does not say: for a slot, and for another user's session without `pg_read_all_stats`. */
  ageMs: number | null;
  /** The oldest transaction id whose rows it may still need; null if it holds locks but no snapshot. */
  horizon: string | null;
}

export interface TableStatus {
  name: string;
  /** With its indexes. */
  bytes: number;
  indexBytes: number;
  /** Postgres's estimates. */
  liveRows: number;
  deadRows: number;
  vacuumedAt: Date | null;
}

export interface TaskStatus {
  name: string;
  everyMs: number;
  succeededAt: Date | null;
  /** How long ago it should have succeeded again. */
  overdueMs: number;
  failedAt: Date | null;
  error: string | null;
  /** `failing` if its last round failed, `stalled` if it is overdue by the threshold of the alert. */
  state: 'ok' | 'failing' | 'stalled';
}

/** Whether a notification sent through the database came back. */
export type Listening = { working: true; roundTripMs: number } | { working: false };

export interface ServerStatus {
  version: string;
  database: string;
  /** Of the whole server. */
  connections: { used: number; max: number; weir: number };
  /** Settings that are off and should be on: any of `fsync`, `synchronous_commit` and `autovacuum`. */
  switchedOff: string[];
  standby: boolean;
}

/** Is Postgres the problem? */
export interface DatabaseStatus extends ServerStatus {
  tables: TableStatus[];
  /** The oldest first. `query` is for admins only, since it may hold anyone's data. */
  transactions: (Holder & { old: boolean; query: string | null })[];
  listen: Listening;
  tasks: TaskStatus[];
}
