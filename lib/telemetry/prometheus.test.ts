import { afterEach, beforeEach, expect, test } from 'vitest';
import { createTestBackend, ORIGIN, type TestBackend } from '../../e2e/support/dashboard-backend.ts';
import { handWorker, put, set } from '../../e2e/support/hand-worker.ts';
import { handleMetrics } from '../http/metrics.ts';
import { mostLabelled } from './prometheus.ts';

let app: TestBackend;
beforeEach(async () => {
  app = await createTestBackend();
});
afterEach(() => app.close());

const get = (headers = {}) => handleMetrics(new Request(`${ORIGIN}/metrics`, { headers }), app.backend);
const labels = (count: number) => Array.from({ length: count }, (_, index) => `job-${index}`);

/** The samples by series, after checking each line against the text format. */
async function scrape(): Promise<Record<string, number>> {
  const response = await get({ authorization: `Bearer ${await app.token('viewer')}` });
  expect(response.headers.get('content-type')).toBe('text/plain; version=0.0.4; charset=utf-8');
  const lines = (await response.text()).split('\n').filter((line) => line && !line.startsWith('#'));
  for (const line of lines) expect(line).toMatch(/^weir_\w+(\{(\w+="([^"\\]|\\["\\n])*",?)+\})? [\d.e+-]+$/);
  return Object.fromEntries(lines.map((line) => [line.replace(/ \S+$/, ''), Number(line.split(' ').at(-1))]));
}

test('a scrape needs a token', async () => {
  expect((await get()).status).toBe(401);
  expect((await get({ authorization: 'Bearer weir_unknown' })).status).toBe(401);
});

test('the startable backlog leaves out what is delayed, paused or over a limit, with no worker too', async () => {
  const { sql } = app.database;
  await set(sql, 'queue', 'paused', { paused: true });
  await set(sql, 'queue', 'tight', { costBudget: 6 });
  await set(sql, 'group', 'openai', { concurrencyLimit: 2 });
  await put(sql, labels(5), { queue: 'free' });
  await put(sql, labels(4), { queue: 'free', delayMs: 3_600_000 });
  await put(sql, labels(5), { queue: 'paused' });
  await put(sql, labels(5), { queue: 'tight', cost: 2 });
  await put(sql, labels(5), { queue: 'grouped', group: 'openai' });
  await sql`select weir.enqueue('from-sql', '{}', '{"queue": "named"}')`;

  expect(await scrape()).toMatchObject({
    'weir_jobs_startable{queue="free"}': 5,
    'weir_jobs_startable{queue="paused"}': 0,
    'weir_jobs_startable{queue="tight"}': 3,
    'weir_jobs_startable{queue="grouped"}': 2,
    'weir_jobs_startable{queue="named"}': 1,
    'weir_jobs{queue="free",state="scheduled"}': 4,
    'weir_jobs{queue="paused",state="waiting"}': 5,
    'weir_queue_paused{queue="paused"}': 1,
    'weir_queue_cost_budget{queue="tight"}': 6,
    'weir_group_waiting_jobs{group="openai"}': 5,
    weir_slots: 0,
  });
});

test("a full budget asks for no more workers, and a dead worker's jobs ask for one", async () => {
  const { sql } = app.database;
  await set(sql, 'queue', 'default', { costBudget: 2 });
  await put(sql, labels(5));
  await put(sql, 'unknown', { name: 'no-such-handler', queue: 'orphans' });
  expect(await (await handWorker(sql)).take(5)).toHaveLength(2);
  expect(await scrape()).toMatchObject({
    'weir_jobs_startable{queue="default"}': 0,
    'weir_jobs_startable{queue="orphans"}': 0,
    'weir_queue_cost_in_use{queue="default"}': 2,
  });

  await sql`update weir.workers set expires_at = now()`;
  expect(await scrape()).toMatchObject({ 'weir_jobs_startable{queue="default"}': 2 });
});

test('more queues, groups and names make no more series, and no job goes uncounted', async () => {
  const { sql } = app.database;
  const add = (from: number, to: number) =>
    Promise.all(
      labels(to)
        .slice(from)
        .map((label) => put(sql, label, { queue: label, group: label, name: label })),
    );
  await put(sql, 'odd', { queue: 'a "b"\\c 📬' });
  await add(0, mostLabelled + 5);
  const before = Object.keys(await scrape());
  await add(mostLabelled + 5, mostLabelled + 50);
  const after = await scrape();

  expect(Object.keys(after)).toHaveLength(before.length);
  expect(after['weir_jobs_startable{queue="a \\"b\\"\\\\c 📬"}']).toBe(1);
  expect(after['weir_jobs_startable{queue="(other)"}']).toBe(51);
});
