import { afterEach, beforeEach, expect, test } from 'vitest';
import { createTestDatabase, type TestDatabase } from '../../e2e/support/database.ts';
import { put } from '../../e2e/support/hand-worker.ts';
import { connect, type Sql } from './connect.ts';
import { analyze, outgrown } from './statistics.ts';

let database: TestDatabase;
/** One connection, since each sends its own statistics. */
let sql: Sql;

beforeEach(async () => {
  database = await createTestDatabase();
  sql = connect(database.url, { maxConnections: 1 });
  for (const table of ['jobs', 'delayed'])
    await sql`alter table weir.${sql(table)} set (autovacuum_enabled = false)`;
});
afterEach(async () => {
  await sql.end();
  await database.drop();
});

const delayJobs = (count: number) => put(sql, Array(count).fill('later'), { delayMs: 3_600_000 });
const sendStatistics = () => sql`select pg_stat_force_next_flush()`;

async function outgrownTables() {
  await sendStatistics();
  return (await sql`select relname from ${outgrown(sql)} order by 1`.values()).flat();
}

test('a table that was measured while nearly empty is analyzed once it has filled, and only once', async () => {
  await delayJobs(10);
  await sendStatistics();
  await sql`analyze weir.jobs`;
  await delayJobs(1500);
  expect(await outgrownTables()).toEqual([]);

  // `delayed` has filled too, but the planner already takes a table that was never measured to be large.
  await delayJobs(1500);
  expect(await outgrownTables()).toEqual(['jobs']);
  await analyze(sql);
  expect((await sql`select reltuples from pg_class where oid = 'weir.jobs'::regclass`)[0].reltuples).toBe(
    3010,
  );
  await delayJobs(5000);
  expect(await outgrownTables()).toEqual([]);
});
