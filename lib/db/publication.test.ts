import { expect, onTestFinished, test } from 'vitest';
import { createTestDatabase } from '../../e2e/support/database.ts';

test('every table can be deleted from in a database that publishes all its tables', async () => {
  const { sql, drop } = await createTestDatabase();
  onTestFinished(drop);
  await sql`create publication everything for all tables`;
  const tables = await sql`select tablename from pg_tables where schemaname = 'weir'`.values();
  expect(tables.length).toBeGreaterThan(30);
  for (const [table] of tables) await expect.soft(sql`delete from weir.${sql(table)}`).resolves.toBeDefined();
});
