import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { createApp } from '../support/scripted/app.ts';

/** Two worker processes with the handlers of this folder's config. */
export async function startShop() {
  const app = await createApp();
  await app.sql`create table ledger (order_id integer); create table sends (order_id integer, pid integer)`.simple();
  app.work(['--config', join(import.meta.dirname, 'weir.config.js')]);
  await app.staffed(2);
  return app;
}

/** Charges each order, some through two jobs, killing a busy worker each time that about `killEvery` more are done. */
export async function chargeUnderFire(orders: number, killEvery: number): Promise<void> {
  const { sql, weir, drained } = await startShop();
  const inputs = Array.from({ length: orders }, (_, order) =>
    Array(order % 10 === 0 ? 2 : 1).fill({ order }),
  ).flat();
  const { id } = await weir.enqueueBatch('charge', inputs, { onSuccess: 'settled' });

  let kills = 0;
  for (
    let batch = await weir.batches.get(id);
    batch?.status === 'running';
    batch = await weir.batches.get(id)
  ) {
    await sleep(Math.random() * 40);
    if (batch.completed < (kills + 1) * killEvery) continue;
    // Three crashes alone fail a job, so a worker that is down to one job is left to finish it.
    const [victim] = await sql`select pid from weir.live_workers where held > 3 order by random() limit 1`;
    if (!victim) continue;
    try {
      process.kill(victim.pid, 'SIGKILL');
      kills++;
    } catch (error) {
      expect(error).toMatchObject({ code: 'ESRCH' });
    }
  }

  expect(await drained()).toEqual({ completed: inputs.length + 1 });
  expect(
    await sql`select count(*)::int as rows, count(distinct order_id)::int as orders from ledger`,
  ).toEqual([{ rows: orders, orders }]);
  const [{ crashed }] =
    await sql`select count(*)::int as crashed from weir.attempts where outcome = 'crashed'`;
  console.info(`${orders} orders, ${kills} kills, ${crashed} runs cut short`);
  expect(crashed).toBeGreaterThan(orders / killEvery);
}
