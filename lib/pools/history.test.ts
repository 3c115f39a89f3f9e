import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { configurePools, handPool } from '../../e2e/support/hand-pool.ts';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { operations } from '../operations/index.ts';
import { storeHistories } from './history.ts';

async function setUp() {
  const { sql, call } = await setUpOperations();
  await configurePools(sql, { main: {} });
  return {
    sql,
    decide: (host: string, minutesAgo: number, from: number, to: number, max = 4, pool = 'main') => sql`
      insert into weir.pool_decisions
        (at, pool, pool_host_id, host, from_workers, to_workers, min_workers, max_workers, reason, message)
      values (now() - ${minutesAgo} * interval '1 minute', ${pool}, ${host}, 'h', ${from}, ${to}, 1, ${max}, 'demand', '')`,
    /** Each point as minutes ago, workers, minimum and maximum. */
    async history(range: string) {
      const { points } = await call(operations.pools.history, { name: 'main', range });
      const now = points.at(-1)!.at.getTime();
      return points.map(({ at, ...figures }) => [
        Math.round((now - at.getTime()) / 60_000),
        ...Object.values(figures),
      ]);
    },
  };
}

test('sums the hosts from the start of the range until now, and drops those that stopped or died', async () => {
  const { sql, decide, history } = await setUp();
  expect(await history('1h')).toEqual([
    [60, 0, 0, 0],
    [0, 0, 0, 0],
  ]);

  const steady = await handPool(sql, 'main', { size: 2, maxWorkers: 4 });
  const dead = await handPool(sql, 'main', { size: 3 });
  await sql`update weir.pool_hosts set started_at = now() - interval '5 hours' where id = ${steady.id}`;
  await sql`update weir.pool_hosts set expires_at = now() - interval '10 minutes' where id = ${dead.id}`;
  const stopped = randomUUID();
  await decide(steady.id, 300, 0, 2);
  await decide(stopped, 90, 0, 1, 5);
  await decide(stopped, 50, 1, 6, 8);
  await decide(stopped, 40, 6, 0, 8);
  await decide(dead.id, 30, 0, 3);
  await decide(randomUUID(), 20, 0, 9, 9, 'other');
  expect(await history('1h')).toEqual([
    [60, 3, 2, 9],
    [50, 8, 2, 12],
    [40, 2, 1, 4],
    [30, 5, 2, 8],
    [10, 2, 1, 4],
    [0, 2, 1, 4],
  ]);
});

test('a month of constant change comes as a few hundred points, with its peak', async () => {
  const { sql, decide, history } = await setUp();
  const { id } = await handPool(sql, 'main');
  await sql`
    insert into weir.pool_decisions
      (at, pool, pool_host_id, host, from_workers, to_workers, min_workers, max_workers, reason, message)
    select now() - n * interval '2 minutes', 'main', ${id}, 'h', 2 - n % 2, 1 + n % 2, 1, 4, 'demand', ''
    from generate_series(1, 21000) n`;
  await decide(id, 20_001, 1, 40, 40);
  const check = async () => {
    const points = await history('30d');
    expect(points.length).toBeLessThanOrEqual(726);
    expect(points[0]![0]).toBe(30 * 24 * 60);
    expect(points).toContainEqual([20_001, 40, 1, 40]);
    expect(points.at(-1)).toEqual([0, 1, 1, 4]);
  };
  await check();

  // Once it is stored, the old decisions are not read at all.
  await storeHistories(sql);
  await sql`delete from weir.pool_decisions where at < now() - interval '1 hour'`;
  await check();
});

test('stored points and later decisions make one chart', async () => {
  const { sql, decide, history } = await setUp();
  const [stopped, { id: live }] = [randomUUID(), await handPool(sql, 'main', { size: 5 })];
  await decide(stopped, 3000, 0, 2);
  await decide(live, 600, 0, 3);
  await decide(stopped, 300, 2, 0);
  await decide(live, 2, 3, 5);
  await storeHistories(sql);
  await storeHistories(sql);
  expect((await sql`select from weir.pool_sizes`).count).toBeGreaterThan(2);
  const points = await history('24h');
  expect(points.filter((point, index) => point[1] !== points[index - 1]?.[1])).toEqual([
    [1440, 2, 1, 4],
    [600, 5, 2, 8],
    [300, 3, 1, 4],
    [2, 5, 1, 4],
  ]);
});
