import { expect, test } from 'vitest';
import { labels, sql, worker } from '../../e2e/support/claim-fixture.ts';
import { handWorker, put } from '../../e2e/support/hand-worker.ts';
import { retireWorker } from './leases.ts';

/** Lanes for each handler. Runs of few and of many begin and end at every place of a skimmed page. */
const laneCounts = [1, 7, 8, 9, 1, 1, 6, 2, 20, 3, 4, 1, 5, 2, 1, 7, 7, 1, 1, 1];
const handlers = labels('handler-', laneCounts.length).sort();

async function takeInTurn(taker: typeof worker) {
  const taken: string[] = [];
  for (let next = await taker.take(1); next.length > 0; next = await taker.take(1, next)) taken.push(...next);
  return taken;
}

test('the oldest job goes first among more handlers than a claim looks at', async () => {
  const names = labels('handler-', 60);
  const jobs = labels('job-', 90);
  for (const [index, label] of jobs.entries()) await put(sql, label, { name: names[(index * 37) % 60] });
  expect(await takeInTurn(await handWorker(sql, { handlers: names }))).toEqual(jobs);
});

test.for([true, false])(
  'a cancelled job keeps no place for the next of its handler (counted first: %s)',
  async (counted) => {
    const names = labels('handler-', 40);
    const cancelled = [];
    for (const name of names) cancelled.push(...(await put(sql, 'cancelled', { name })));
    const jobs = labels('job-', 40);
    for (const [index, label] of jobs.entries()) await put(sql, label, { name: names.at(-1 - index) });
    if (counted) await sql`select weir.sync_lanes()`;
    await sql`select weir.cancel_jobs(${cancelled}::bigint[])`;
    expect(await takeInTurn(await handWorker(sql, { handlers: names }))).toEqual(jobs);
  },
);

test('priorities hold across handlers, whether each has few lanes or many', async () => {
  const names = handlers.flatMap((name, index) => Array<string>(laneCounts[index]).fill(name));
  const priorities = names.map((_, index) => (index * 29) % names.length);
  expect(new Set(priorities).size).toBe(names.length);
  for (const [index, priority] of priorities.entries())
    await put(sql, String(priority), { name: names[index], priority });

  const taken = await takeInTurn(await handWorker(sql, { handlers }));
  expect(taken.map(Number)).toEqual(priorities.toSorted((a, b) => b - a));
});

test('groups take turns across handlers, whether each has few lanes or many', async () => {
  const names = handlers.flatMap((name, index) => Array<string>(laneCounts[index]).fill(name));
  const groups = names.map((_, index) => `group-${100 + ((index * 29) % names.length)}`);
  for (const [index, group] of groups.entries())
    await put(sql, [`${group} first`, `${group} second`], { name: names[index], group });

  const round = (which: string) => groups.toSorted().map((group) => `${group} ${which}`);
  expect(await takeInTurn(await handWorker(sql, { handlers }))).toEqual([
    ...round('first'),
    ...round('second'),
  ]);
});

test('a slow handler at a lower priority does not narrow the window of an instant one', async () => {
  await put(sql, 'slow', { name: 'other', priority: -1 });
  for (const group of labels('group-', 100)) await put(sql, group, { group });
  expect((await worker.exchange([], 4, { weights: [0.001, 1] })).labels).toHaveLength(101);
});

test('a worker finds its one handler among the lanes of many that it does not know', async () => {
  for (const [index, name] of handlers.entries())
    for (const group of labels('group-', laneCounts[index]))
      await put(sql, `${name} ${group}`, { name, group });

  for (const index of [12, 8, 0, 19, 3]) {
    const narrow = await handWorker(sql, { handlers: [handlers[index]] });
    expect((await narrow.take(50)).sort()).toEqual(
      labels(`${handlers[index]} group-`, laneCounts[index]).sort(),
    );
  }
});

test('a flood of arrivals is counted in small passes while there is a worker, even a draining one, and else in one', async () => {
  const flood = async () => {
    const specs = labels('group-', 3000).map((group) => ({ name: 'job', queue: 'default', group }));
    await sql`
      select weir.insert_jobs(${JSON.stringify(specs)}::text::json, ${specs.map((_, index) => index + 1)},
        ${JSON.stringify(specs.map(() => null))}::text::json)`;
    await sql`select weir.sync_lanes()`;
    return (await sql`select from weir.arrivals`).length;
  };
  await sql`update weir.leases set draining = true`;
  expect(await flood()).toBe(2000);
  await retireWorker(sql, worker.workerId);
  expect(await flood()).toBe(0);
  expect((await sql`select count(*)::int as lanes, sum(waiting)::int as jobs from weir.lanes`)[0]).toEqual({
    lanes: 3000,
    jobs: 6000,
  });
});
