import { expect, test } from 'vitest';
import { sql, worker } from '../../e2e/support/claim-fixture.ts';
import { handWorker, put, set } from '../../e2e/support/hand-worker.ts';

/** Has the claim fail, so that whatever is still taken went round it. */
const breakTheClaim = () => sql`alter function weir.tickets_in_order rename to broken`;

test('a job that arrives alone is taken without the claim, with or without room in a budget, and leaves nothing behind', async () => {
  await breakTheClaim();
  await put(sql, 'free', { queue: 'plain' });
  expect(await worker.take(1)).toEqual(['free']);
  await set(sql, 'queue', 'default', { costBudget: 3 });
  await put(sql, 'budgeted', { cost: 3, group: 'g', concurrencyLimit: 1 });
  expect(await worker.take(1)).toEqual(['budgeted']);

  expect([...(await sql`select queue, cost from weir.running order by 1`.values())]).toEqual([
    ['default', 3],
    ['plain', 1],
  ]);
  expect(await sql`select from weir.backlog union all select from weir.ready`).toHaveLength(0);
  expect(await sql`select from weir.queue_turns`).toHaveLength(2);
});

test.for([
  ['its queue is paused', 'queue', { paused: true }],
  ['its group is paused', 'group', { paused: true }],
  ['its queue is at its budget', 'queue', { costBudget: 3 }],
  ['its group is at its budget', 'group', { costBudget: 3 }],
  ['its queue is at its limit', 'queue', { concurrencyLimit: 1 }],
  ['its group is at its limit', 'group', { concurrencyLimit: 1 }],
] as const)('it waits while %s', async ([, scope, limits]) => {
  const job = { queue: 'x', group: 'x', cost: 2 };
  await put(sql, 'first', job);
  expect(await worker.take(1)).toEqual(['first']);
  await set(sql, scope, 'x', limits);
  await sql`select weir.sync_lanes()`;
  await put(sql, 'second', job);
  expect(await worker.take(1)).toEqual([]);
});

test('it waits at its own limit, for a budget that is smaller than it, and for a rate', async () => {
  await set(sql, 'queue', 'small', { costBudget: 1 });
  await set(sql, 'queue', 'metered', { rateLimit: { units: 1, per: 3_600_000 } });
  await put(sql, 'limited', { concurrencyLimit: 1 });
  expect(await worker.take(1)).toEqual(['limited']);
  await put(sql, 'metered', { queue: 'metered', name: 'other' });
  expect(await worker.take(1)).toEqual(['metered']);
  await worker.take(0, ['metered']);

  for (const spec of [{ concurrencyLimit: 1 }, { queue: 'small', cost: 2 }, { queue: 'metered' }]) {
    const [id] = await put(sql, 'refused', spec);
    expect(await worker.take(1)).toEqual([]);
    await sql`select weir.cancel_jobs(${[id]}::bigint[])`;
    await sql`select weir.sync_lanes()`;
  }
});

test('it does not pass a job that already waits', async () => {
  await put(sql, 'older');
  await worker.take(0);
  await put(sql, 'newer', { group: 'g', priority: -1 });
  expect(await worker.take(1)).toEqual(['older']);
});

test.for([
  ['does not know its handler', { handlers: ['other'] }, {}],
  ['does not serve its queue', { queues: ['other'] }, {}],
  ['has no memory for it', {}, { needs: [null, 0] }],
  ['keeps its slot for another queue', {}, { floors: { other: 1 } }],
])('it is left by a worker that %s', async ([, profile, appetite]) => {
  await put(sql, 'job');
  const picky = await handWorker(sql, profile);
  expect((await picky.exchange([], 1, appetite)).labels).toEqual([]);
  expect(await worker.take(1)).toEqual(['job']);
});
