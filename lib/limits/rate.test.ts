import { expect, test } from 'vitest';
import { labels, sql, worker } from '../../e2e/support/claim-fixture.ts';
import { handWorker, put, set } from '../../e2e/support/hand-worker.ts';
import { passTime } from '../../e2e/support/pass-time.ts';
import { explainJob } from '../jobs/explain.ts';
import { operations } from '../operations/index.ts';
import { type Operation, perform } from '../operations/operation.ts';
import { retireWorker } from '../workers/leases.ts';
import { pruneRates } from './maintenance.ts';

const minute = 60_000;
const perMinute = (units: number) => ({ rateLimit: { units, per: minute } });
const call = (operation: Operation, input: object) =>
  perform(operation, { sql, actor: { name: 'test', role: 'admin' } }, input);
const explain = (id: number) => call(explainJob, { id: String(id) });
const startable = async () =>
  Number(
    (await sql`select coalesce(sum(startable), 0) as n from weir.startable('{%}', '{job}', now())`)[0]!.n,
  );

/** Runs all that can start now to its end. */
async function runAll(): Promise<string[]> {
  const ran: string[] = [];
  for (let taken = await worker.take(50); taken.length > 0; taken = await worker.take(50, taken))
    ran.push(...taken);
  return ran;
}

test.each([
  ['queue', 'default', undefined],
  ['group', 'openai', 'openai'],
  ['group', 'open*', 'openai'],
] as const)('the window of the %s %s slides: each start frees its own units', async (scope, name, group) => {
  await set(sql, scope, name, perMinute(10));
  await put(sql, labels('a', 2), { group, cost: 2 });
  expect(await runAll()).toEqual(labels('a', 2));
  await passTime(sql, 40_000);
  const ids = await put(sql, labels('b', 9), { group, cost: 2 });
  expect(await runAll()).toEqual(labels('b', 3));
  expect(await startable()).toBe(0);
  const why = await explain(ids[3]!);
  expect(why).toMatchObject({
    reason: 'rate_limit',
    blocker: { scope },
    roomInMs: expect.closeTo(17_500, -3.7),
  });

  const { reply } = await worker.exchange([], 5);
  expect(reply).toMatchObject({ nextDueMs: expect.closeTo(17_500, -3.7) });
  await passTime(sql, 21_000);
  await sql`select weir.sync_lanes()`;
  expect(await startable()).toBe(2);
  expect(await runAll()).toEqual(['b4', 'b5']);
  await passTime(sql, 40_000);
  expect(await runAll()).toEqual(['b6', 'b7', 'b8']);
});

test('each match of a pattern has its own rate, and a blocked one is parked with one timer', async () => {
  await set(sql, 'group', 'tenant:*', perMinute(1));
  await put(sql, labels('a', 3), { group: 'tenant:a' });
  await put(sql, labels('b', 3), { group: 'tenant:b' });
  await put(sql, 'free');
  expect((await runAll()).sort()).toEqual(['a1', 'b1', 'free']);
  await runAll();
  expect(await sql`select parked from weir.lanes`).toEqual([{ parked: true }, { parked: true }]);
  expect(
    (await sql`select from weir.wakeups where name = 'tenant:a' and due_at > now()`).count,
  ).toBeLessThanOrEqual(2);
});

test('a job that one limit refuses takes nothing from the others', async () => {
  await set(sql, 'queue', 'default', perMinute(4));
  await set(sql, 'group', 'g', { ...perMinute(10), costBudget: 1 });
  await put(sql, labels('g', 9), { group: 'g' });
  expect(await worker.take(9)).toEqual(['g1']);
  await put(sql, labels('x', 9));
  expect(await worker.take(9)).toEqual(labels('x', 3));
  expect(await worker.take(9, ['g1'])).toEqual([]);
  expect(await call(operations.groups.get, { name: 'g' })).toMatchObject({ rateInUse: 1, ...perMinute(10) });
});

test('a claimed job counts for as long as it has not started, and its window runs from when it has', async () => {
  await set(sql, 'queue', 'default', perMinute(1));
  const [slow] = await put(sql, labels('a', 2));
  const other = await handWorker(sql);
  expect((await worker.exchange([], 1)).reply).toMatchObject({ starting: true });
  expect((await worker.exchange([], 0, { unstarted: [slow!] })).reply).toMatchObject({ starting: true });
  await passTime(sql, 5 * minute);
  expect(await other.take(1)).toEqual([]);

  expect((await worker.exchange([], 0)).reply).toMatchObject({ starting: false });
  await passTime(sql, 50_000);
  expect(await other.take(1)).toEqual([]);
  await passTime(sql, 11_000);
  expect(await other.take(1)).toEqual(['a2']);
});

test('a job that is given back never counts, and one whose worker died does', async () => {
  await set(sql, 'group', 'g', perMinute(1));
  const [id] = await put(sql, 'a', { group: 'g' });
  await worker.exchange([], 1);
  expect((await worker.exchange([{ id: id!, outcome: 'released' }], 1)).labels).toEqual(['a']);
  await retireWorker(sql, worker.workerId);
  const other = await handWorker(sql);
  expect(await other.take(1)).toEqual([]);
  await passTime(sql, minute);
  expect(await other.take(1)).toEqual(['a']);
});

test('nothing is chained or claimed ahead under a rate limit', async () => {
  await set(sql, 'queue', 'default', perMinute(100_000));
  await put(sql, labels('a', 3000));
  const { reply } = await worker.exchange([], 3, { weight: 0.001 });
  expect(reply).toMatchObject({ jobs: { inputs: labels('a', 3) } });
  expect((await worker.exchange([], 0, { weight: 0.001, capacity: 3 })).labels).toEqual([]);
});

test('quick jobs are not claimed ahead past a limited job’s turn, so a slot comes free for it', async () => {
  await set(sql, 'group', 'g', perMinute(5));
  await put(sql, labels('quick', 100));
  await put(sql, 'limited', { group: 'g' });
  const ahead = await worker.exchange([], 0, { weight: 0.1, capacity: 3 });
  expect(ahead.labels.length).toBeLessThanOrEqual(1);
  expect(await worker.take(1)).toEqual(['limited']);
});

test.each(['queue', 'group'] as const)(
  'light jobs leave a %s’s rate to a heavy one, and free ones pass',
  async (scope) => {
    const [light, heavy] = scope === 'queue' ? ['l', 'h'] : ['default', 'default'];
    await set(sql, scope, 'default', perMinute(10));
    for (const label of labels('early', 5)) {
      await put(sql, label, { group: light, cost: 2 });
      await runAll();
      await passTime(sql, 10_000);
    }
    await put(sql, 'heavy', { group: heavy, cost: 9 });
    const [first] = await put(sql, labels('light', 50), { group: light, cost: 2 });
    await runAll();
    const ran: string[] = [];
    for (let step = 0; step < 60 && !ran.includes('heavy'); step++) {
      await passTime(sql, 2000);
      ran.push(...(await runAll()));
      if (step !== 12) continue;
      await put(sql, 'free', { group: light, cost: 0, name: 'other' });
      expect(await runAll()).toEqual(['free']);
      expect(await explain(first! + 20)).toMatchObject({ reason: 'reserved' });
    }
    // The light job that was refused together with it has waited as long, and may go first.
    expect(ran.filter((label) => label !== 'light1')).toEqual(['heavy']);
  },
);

test('a job that waits for its queue’s rate does not reserve its group meanwhile', async () => {
  await set(sql, 'queue', 'slow', { rateLimit: { units: 5, per: 60 * minute } });
  await set(sql, 'group', 'g', { costBudget: 5 });
  await put(sql, labels('a', 2), { queue: 'slow', group: 'g', cost: 5 });
  expect(await runAll()).toEqual(['a1']);
  await passTime(sql, 10_000);
  await runAll();
  await put(sql, 'elsewhere', { group: 'g' });
  expect(await runAll()).toEqual(['elsewhere']);
});

test.each(['queue', 'group'] as const)(
  'a job dearer than a %s’s whole rate waits aside until that is raised',
  async (scope) => {
    await set(sql, scope, 'default', perMinute(5));
    const [id] = await put(sql, 'dear', { group: 'default', cost: 6 });
    await put(sql, 'cheap', { group: 'default' });
    expect(await runAll()).toEqual(['cheap']);
    expect(await explain(id!)).toMatchObject({
      reason: 'exceeds_budget',
      message: expect.stringContaining('rate limit of 5 cost units per minute'),
    });
    const { update } = operations[`${scope}s`];
    await call(update, { name: 'default', rateLimit: { units: '1,000', per: '90s' } });
    expect(await runAll()).toEqual(['dear']);
    expect(await sql`select summary from weir.audit`).toEqual([
      { summary: 'default rate 5 per minute → 1,000 per 90 seconds' },
    ]);
  },
);

test('lifting a rate frees its jobs at once, and a window that may have meant seconds is refused', async () => {
  await set(sql, 'group', 'g', perMinute(1));
  await put(sql, labels('a', 3), { group: 'g' });
  await runAll();
  const update = (rateLimit: unknown) => call(operations.groups.update, { name: 'g', rateLimit });
  await expect(update({ units: 5, per: 60 })).rejects.toThrow('a bare number is milliseconds');
  await expect(update({ units: 0, per: '1m' })).rejects.toThrow('rateLimit.units');
  expect(await update(null)).toMatchObject({ rateLimit: null, defaults: perMinute(1) });
  expect(await runAll()).toEqual(['a2', 'a3']);
});

test('starts that are close together share a row, which goes once their window has passed', async () => {
  await set(sql, 'queue', 'default', { rateLimit: { units: 1_000_000, per: 60 * minute } });
  await put(sql, labels('a', 1000));
  await runAll();
  const stored = async () =>
    (await sql`select count(*)::int as buckets, sum(units)::int as units from weir.rate_buckets`)[0]!;
  await pruneRates(sql);
  expect((await stored()).units).toBe(1000);
  expect((await stored()).buckets).toBeLessThanOrEqual(2);
  await passTime(sql, 61 * minute);
  await pruneRates(sql);
  expect((await stored()).buckets).toBe(0);
});
