import type { Queryable, Sql } from '../../dist/lib/db/connect.js';

/** Loads an empty table without its indexes and triggers, which is many times as fast, and unlogged. */
export function load(sql: Sql, table: string, insert: (tx: Queryable) => Promise<unknown>) {
  const name = `weir.${table}`;
  return sql.begin(async (tx) => {
    const indexes = await tx<{ drop: string; make: string }[]>`
      select 'drop index ' || indexrelid::regclass as drop, pg_get_indexdef(indexrelid) as make
      from pg_index where indrelid = ${name}::text::regclass and not indisprimary
      union all
      select format('alter table %s drop constraint %I', conrelid::regclass, conname),
        format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))
      from pg_constraint where conrelid = ${name}::text::regclass and contype = 'p'`;
    await tx`set local session_replication_role = replica`;
    await tx`set local maintenance_work_mem = '512MB'`;
    await tx`truncate weir.${tx(table)}`;
    for (const { drop } of indexes) await tx.unsafe(drop);
    await insert(tx);
    for (const { make } of indexes) await tx.unsafe(make);
  });
}
