import { expect, test } from 'vitest';
import { labels, sql, worker } from '../../e2e/support/claim-fixture.ts';
import { handWorker, put, set } from '../../e2e/support/hand-worker.ts';

/** Only `job` is instant. */
const instant = { weights: [0.001, 1] };

const chainsOf = ({ reply, labels }: Awaited<ReturnType<typeof worker.exchange>>) => {
  const chains = (reply.status === 'applied' && reply.jobs?.chains) || [];
  return chains.map((chain) => labels.splice(0, chain[3].length));
};

test('instant jobs in a long backlog share one grant, which passes on until the last is reported', async () => {
  await put(sql, labels('j', 400), { group: 'g', concurrencyLimit: 1, cost: 2 });
  expect(chainsOf(await worker.exchange([], 4, instant))).toEqual([['j1', 'j2', 'j3']]);
  const other = await handWorker(sql);
  await worker.take(0, ['j1', 'j2']);
  expect(await other.take(1)).toEqual([]);
  expect([...(await sql`select job_id::int, cost from weir.running`.values())]).toEqual([
    [worker.ids.get('j3'), 2],
  ]);
  await worker.take(0, ['j3']);
  expect(await other.take(1)).toEqual(['j4']);
});

test('a chain holds the cost of its own dearest job', async () => {
  await put(sql, 'dear', { cost: 1000 });
  await put(sql, labels('j', 500));
  await worker.exchange([], 4, instant);
  const costs = await sql`select cost from weir.running order by job_id limit 2`.values();
  expect(costs.flat()).toEqual([1000, 1]);
});

test('each job of a chain comes with its own input, whether or not their ids run in order', async () => {
  const ids = await put(sql, labels('j', 1000));
  // The first chain keeps its first and last ids, and has two others swapped between them.
  await sql`
    update weir.ready set job_id = ${ids[1] + ids[2]} - job_id where job_id in (${ids[1]}, ${ids[2]})`;
  await sql`select weir.cancel_jobs(${[ids[10]]}::bigint[])`;
  const { reply, labels: taken } = await worker.exchange([], 4, instant);
  expect(reply).toMatchObject({ jobs: { chains: expect.toSatisfy((all) => all[2][3].length > 4) } });
  expect(taken.slice(0, 4)).toEqual(['j1', 'j3', 'j2', 'j4']);
  expect(taken.map((label) => worker.ids.get(label))).toEqual(taken.map((label) => ids[label.slice(1) - 1]));
});

test('a limited group with two handlers is not chained, so its jobs keep their order', async () => {
  const limited = { group: 'g', concurrencyLimit: 1 };
  await put(sql, 'first', limited);
  await put(sql, 'second', { ...limited, name: 'other' });
  await put(sql, labels('j', 1500), limited);
  expect(chainsOf(await worker.exchange([], 4, instant))).toEqual([['first']]);
});

test('under a budget, instant jobs of mixed cost use all the room before a lower priority gets any', async () => {
  await set(sql, 'queue', 'default', { costBudget: 10 });
  await put(sql, labels('low', 4), { name: 'other', priority: -1 });
  for (const round of labels('round', 20)) {
    await put(sql, `heavy-${round}`, { cost: 6 });
    await put(sql, labels(`light-${round}-`, 29));
  }
  expect((await worker.exchange([], 24, instant)).labels).toEqual([
    'heavy-round1',
    ...labels('light-round1-', 4),
  ]);
});
