import { expect, onTestFinished, test } from 'vitest';
import { createTestDatabase } from '../../e2e/support/database.ts';
import { connect, isPooled } from './connect.ts';

async function connectUnder(isolation: string) {
  const database = await createTestDatabase({ migrated: false });
  const setDefault = (level: string) =>
    database.sql.unsafe(
      `alter database ${database.sql.options.database} set default_transaction_isolation = '${level}'`,
    );
  await setDefault(isolation);
  const sql = connect(database.url);
  onTestFinished(async () => {
    await sql.end();
    await database.drop();
  });
  return { sql, setDefault };
}

test.for(['read committed', 'repeatable read', 'serializable'])(
  'under a default of %s, every way to run a statement is read committed',
  async (isolation) => {
    const { sql } = await connectUnder(isolation);
    const level = () => sql`current_setting('transaction_isolation')`;
    const levels = await Promise.all([
      sql`select ${level()}`.values(),
      sql.unsafe('select current_setting($1)', ['transaction_isolation']).values(),
      sql.begin((tx) => tx`select ${level()}`.values()),
      sql.begin('read only', (tx) => tx`select ${level()}`.values()),
      sql.begin('isolation level repeatable read', (tx) => tx`select ${level()}`.values()),
    ]);
    expect(levels.flat(2)).toEqual([...new Array(4).fill('read committed'), 'repeatable read']);
    expect(await isPooled(sql)).toBe(false);

    await sql`create table tally as select 0 as n`;
    await Promise.all(Array.from({ length: 50 }, () => sql`update tally set n = n + 1`));
    await sql`vacuum tally`;
    await expect(sql`select 1 / 0`).rejects.toThrow('division by zero');
    await expect(sql.batch([sql`delete from tally`, sql`select 1 / 0`])).rejects.toThrow('division by zero');
    expect([...(await sql`select n from tally`)]).toEqual([{ n: 50 }]);
  },
);

test('a default that changes is noticed with the next connection', async () => {
  const { sql, setDefault } = await connectUnder('read committed');
  await sql`select`;
  await setDefault('serializable');
  await expect(sql`select pg_terminate_backend(pg_backend_pid())`).rejects.toThrow();
  const [row] = await sql`select current_setting('transaction_isolation') as level`;
  expect(row).toEqual({ level: 'read committed' });
});
