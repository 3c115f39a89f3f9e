import postgres from 'postgres';
import { expect, test } from 'vitest';
import { startProxy } from './proxy.ts';

test('counts each statement once, however its answer is split and even if it fails', async () => {
  const url = process.env.WEIR_TEST_SERVER_URL as string;
  let statements = 0;
  const throughProxy = await startProxy(url, { delayMs: 1, onStatement: () => statements++ });
  const sql = postgres(throughProxy(url), { max: 1 });
  await sql`select 1`;

  statements = 0;
  const [row] = await sql`select repeat('C', ${500_000}::int) as text`;
  await expect(sql`select 1 / 0`).rejects.toThrow('division by zero');
  await sql.end();
  expect(row.text).toHaveLength(500_000);
  expect(statements).toBe(2);
});
