import { expect, test } from 'vitest';
import { chargeUnderFire, startShop } from './charges.ts';

test('with workers killed at random during 250 charges, the ledger has one row for each order', () =>
  chargeUnderFire(250, 90));

test('a crash inside a send frees its key, unless it is at most once: then the outcome is unknown', async () => {
  const { sql, weir, reaches } = await startShop();
  const sends = () => sql`select order_id, pid from sends order by order_id`;
  const [plain, atMostOnce] = await weir.enqueueMany('text', [{ order: 1 }, { order: 2, atMostOnce: true }]);
  await expect.poll(sends).toHaveLength(2);
  const waiter = await weir.enqueue('text', { order: 1 });
  await reaches(waiter.id, 'running');
  for (const pid of new Set((await sends()).map((send) => send.pid))) process.kill(pid, 'SIGKILL');

  await reaches(plain!.id, 'completed');
  await reaches(waiter.id, 'completed');
  const job = await reaches(atMostOnce!.id, 'failed');
  expect(job.outcomes).toEqual(['crashed', 'failed']);
  expect(job.attempts[1]?.error?.message).toMatch(/^Outcome unknown/);
  expect(job.unknownOutcomes).toMatchObject([{ key: '2' }]);
  expect((await sends()).map(({ orderId }) => orderId)).toEqual([1, 1, 2]);
});
