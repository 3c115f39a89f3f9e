import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { createTestDatabase } from '../../e2e/support/database.ts';
import { reserveConnections } from './connections.ts';

test("pools that grow at the same moment stay within 80% of the database's connections between them", async () => {
  const { sql, drop } = await createTestDatabase();
  onTestFinished(drop);
  // The server is shared with other tests, so the limit that binds is a low one of this database's.
  await sql`alter database ${sql(sql.options.database)} connection limit 60`;
  const sizes = new Map([1, 2, 3].map(() => [randomUUID(), 1]));
  for (const id of sizes.keys()) {
    await sql`
      insert into weir.pool_hosts (id, pool, host, pid, queues, expires_at, state)
      values (${id}, 'default', ${id}::text, 1, '{%}', now() + interval '1 hour', '{"size": 1}')`;
  }

  for (let look = 0; look < 5; look++) {
    await Promise.all(
      [...sizes].map(async ([id, size]) =>
        sizes.set(id, size + (await reserveConnections(sql, id, size, 64 - size))),
      ),
    );
  }
  // Three supervisors take 15 of the 48, which leaves room for eight workers.
  expect([...sizes.values()].reduce((sum, size) => sum + size)).toBe(8);
  expect(Math.min(...sizes.values())).toBeGreaterThan(1);
});
