import { expect, test } from 'vitest';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { operations } from '../operations/index.ts';
import { pruneAudit } from './prune.ts';

const { audit, queues } = operations;

async function setUp() {
  const test = await setUpOperations();
  const add = (count: number, { summary = 'filler', age = '0', after = {} } = {}) => test.sql`
    insert into weir.audit (at, actor, role, action, kind, summary, after)
    select now() - ${age}::text::interval, 'bot', 'admin', 'jobs.retry', 'job', ${summary}, ${JSON.stringify(after)}::text::jsonb
    from generate_series(1, ${count})`;
  const summaries = async (filter: object) =>
    (await test.call(audit.list, filter)).items.map((e) => e.summary);
  return { ...test, add, summaries };
}

test('the log narrows by person, thing, operation, words and time', async () => {
  const { as, call, add, summaries } = await setUp();
  await add(1, { summary: 'old', age: '2 days' });
  await as('operator', 'ada')(queues.pause, { name: ' 100%_ ' });
  await as('operator', 'bob')(queues.update, { name: 'mail', costBudget: 5 });
  const [edit, pause] = await summaries({});

  expect(await summaries({ actor: 'ada' })).toEqual([pause]);
  expect(await summaries({ kind: 'queue', target: ' 100%_ ' })).toEqual([pause]);
  expect(await summaries({ action: 'queues.update' })).toEqual([edit]);
  expect(await summaries({ search: '%' })).toEqual([pause]);
  expect(await summaries({ search: 'BOB' })).toEqual([edit]);
  expect(await summaries({ since: '24h' })).toEqual([edit, pause]);
  expect(await summaries({ until: new Date(Date.now() - 3_600_000).toISOString() })).toEqual(['old']);
  await expect(summaries({ since: 'yesterday' })).rejects.toThrow(
    "since must be a duration ago such as '24h'",
  );
  expect(await call(audit.facets)).toEqual({ actors: ['ada', 'bob', 'bot'], kinds: ['job', 'queue'] });
});

test('a search reads a bounded part of the log for each page, and misses nothing', async () => {
  const { call, add } = await setUp();
  await add(2, { summary: 'needle' });
  await add(4998);
  await add(1, { summary: 'needle' });

  const first = await call(audit.list, { search: 'needle' });
  const second = await call(audit.list, { search: 'needle', cursor: first.nextCursor });
  expect([first.items.length, second.items.length, second.nextCursor]).toEqual([2, 1, null]);
});

test('only an admin sees a secret in a change', async () => {
  const { as, add } = await setUp();
  await add(1, { after: { input: { password: 'hunter2' } } });
  expect((await as('operator')(audit.list)).items[0]!.after).toEqual({ input: { password: '[masked]' } });
  expect((await as('admin')(audit.list)).items[0]!.after).toEqual({ input: { password: 'hunter2' } });
});

test("entries are pruned by the config's retention, and never before there is one", async () => {
  const { sql, add, summaries, work } = await setUp();
  await add(1, { summary: 'old', age: '400 days' });
  await add(1, { summary: 'recent', age: '29 days' });
  await pruneAudit(sql);
  expect(await summaries({})).toEqual(['recent', 'old']);

  await work({ jobs: [], retention: { audit: '30d' } });
  await expect.poll(() => summaries({})).toEqual(['recent']);
});
