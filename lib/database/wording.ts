import type { Holder } from './types.ts';

/** Who holds a transaction, such as `Session 4121 (psql, as ana, from 10.0.0.7)`. */
export function nameHolder({ type, id, application, user, address }: Holder): string {
  const who = [application, user && `as ${user}`, address && `from ${address}`].filter(Boolean).join(', ');
  const what = {
    session: `Session ${id}`,
    prepared: `Prepared transaction "${id}"`,
    slot: `Replication slot "${id}"`,
  };
  return who ? `${what[type]} (${who})` : what[type];
}

/** The SQL that ends it. */
export function endHolder({ type, id }: Holder): string {
  const literal = `'${id.replaceAll("'", "''")}'`;
  if (type === 'session') return `select pg_terminate_backend(${id})`;
  return type === 'prepared' ? `rollback prepared ${literal}` : `select pg_drop_replication_slot(${literal})`;
}

/** What thresholds and silences call it. */
export function subjectOfHolder({ type, id, application, user }: Holder): string {
  return type === 'session' ? (application ?? user ?? id) : id;
}
