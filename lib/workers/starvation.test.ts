import { expect, test } from 'vitest';
import { labels, sql, worker } from '../../e2e/support/claim-fixture.ts';
import { handWorker, put, set } from '../../e2e/support/hand-worker.ts';
import type { JobMode } from './protocol.ts';
import { adoptRelease } from './releases.ts';

const waitFiveSeconds = async () => {
  await sql`update weir.reservations set since = since - interval '5 seconds'`;
  await sql`update weir.wakeups set due_at = due_at - interval '5 seconds'`;
};

/** Ends the oldest running job and refills, with five seconds between. Returns all that started. */
async function churn(running: string[], rounds: number, slots = 9) {
  const started: string[] = [];
  for (let round = 0; round < rounds; round++) {
    await waitFiveSeconds();
    const taken = await worker.take(slots, running.splice(0, 1));
    running.push(...taken);
    started.push(...taken);
  }
  return started;
}

test('a job enqueued from SQL is prepared while its queue has a backlog', async () => {
  await put(sql, 'first');
  const running = await worker.take(1);
  await sql`select weir.enqueue('job', '"byName"')`;
  await put(sql, labels('later', 60));
  const started: string[] = [];
  const modes: JobMode[] = ['run', 'prepare'];
  for (let round = 0; round < 40; round++) {
    const { labels } = await worker.exchange(running.splice(0).map(worker.completion), 1, { modes });
    running.push(...labels);
    started.push(...labels);
  }
  expect(started).toContain('byName');
});

test('groups take turns although another worker serves another handler in the queue', async () => {
  const mine = await handWorker(sql, { handlers: ['job'] });
  const theirs = await handWorker(sql, { handlers: ['other'] });
  await put(sql, labels('a', 30), { group: 'a' });
  await put(sql, labels('z', 30), { group: 'z' });
  await put(sql, labels('other', 30), { name: 'other' });
  const started: string[] = [];
  for (let round = 0; round < 20; round++) {
    await theirs.take(1);
    started.push(...(await mine.take(1, started.slice(-1))));
  }
  expect(started).toContain('z1');
});

test('a heavy job reserves its queue although 16 paused groups once waited there', async () => {
  await set(sql, 'queue', 'default', { costBudget: 4 });
  await put(sql, labels('light', 80));
  const running = await worker.take(9);
  for (const group of labels('tenant:', 17)) await put(sql, group, { group });
  await sql`delete from weir.reservations`;
  await worker.take(9);
  await set(sql, 'group', 'tenant:*', { paused: true });
  await put(sql, 'heavy', { group: 'big', cost: 3 });
  expect(await churn(running, 40)).toContain('heavy');
});

test('a heavy job reserves its queue although 16 lower-priority groups wait there', async () => {
  await set(sql, 'queue', 'default', { costBudget: 4 });
  await put(sql, labels('first', 4), { priority: 1 });
  const running = await worker.take(9);
  for (const group of labels('low', 16)) await put(sql, group, { group });
  await worker.take(9);
  await put(sql, 'heavy', { group: 'big', cost: 3, priority: 1 });
  await put(sql, labels('light', 80), { priority: 1 });
  expect(await churn(running, 40)).toContain('heavy');
});

test.each(['g', undefined])(
  'a job with a lower limit than its neighbours starts (group %s)',
  async (group) => {
    await put(sql, labels('first', 3), { group, concurrencyLimit: 3 });
    const running = await worker.take(9);
    await put(sql, 'strict', { group, concurrencyLimit: 1 });
    await put(sql, labels('later', 80), { group, concurrencyLimit: 3 });
    expect(await churn(running, 40)).toContain('strict');
  },
);

test('a job that higher priorities keep from starting does not hold its idle group shut', async () => {
  await set(sql, 'group', 'g', { concurrencyLimit: 1 });
  const bulk = await handWorker(sql, { queues: ['bulk'] });
  const mail = await handWorker(sql, { queues: ['mail'] });
  await put(sql, labels('mail', 5), { queue: 'mail', group: 'g' });
  await mail.take(9);
  await put(sql, 'low', { queue: 'bulk', group: 'g' });
  await bulk.take(1);
  await put(sql, labels('urgent', 50), { queue: 'bulk', priority: 1 });
  await waitFiveSeconds();
  const started = await mail.take(9, ['mail1']);
  const inBulk: string[] = [];
  for (let round = 0; round < 20; round++) {
    await waitFiveSeconds();
    await sql`update weir.reservations set seen_at = seen_at - interval '5 seconds'`;
    inBulk.push(...(await bulk.take(1, inBulk.slice(-1))));
    started.push(...(await mail.take(9)));
  }
  expect([...started, ...inBulk].filter((label) => !label.startsWith('urgent'))).not.toEqual([]);
});

test('queues take turns in one slot although one of them uses many priorities', async () => {
  await put(sql, labels('plain', 5), { queue: 'plain' });
  const started = await worker.take(1);
  for (let rank = 1; rank <= 30; rank++) await put(sql, `ranked${rank}`, { queue: 'ranked', priority: rank });
  for (let round = 0; round < 20; round++) started.push(...(await worker.take(1, started.slice(-1))));
  expect(started).toContain('plain2');
});

test('tickets that are too costly are not read again by every claim', async () => {
  await set(sql, 'queue', 'full', { costBudget: 2 });
  await put(sql, labels('fits', 3), { queue: 'full' });
  await worker.take(9);
  await put(sql, labels('huge', 100_000), { queue: 'full', cost: 5 });
  await worker.take(9);
  await put(sql, 'unrelated');
  const appetite = {
    modes: ['run'],
    weights: [1, 1],
    needs: [0, 0],
    slots: 1,
    capacity: 1,
    floors: {},
    process_room: 0,
  };
  const read = await sql.begin(async (tx) => {
    const count = async () =>
      Number(
        (await tx`select pg_stat_get_xact_tuples_returned('weir.ready_lane_id_ticket_pk'::regclass) n`)[0].n,
      );
    const before = await count();
    await tx`select weir.exchange(${worker.workerId}, 0, ${worker.version}, '{}', '{}', '{}', '[]', null, false, ${JSON.stringify(appetite)}::text::json, null, null, null)`;
    return (await count()) - before;
  });
  expect(read).toBeGreaterThan(0);
  expect(read).toBeLessThan(5000);
});

test('a retried job that completed is no longer a suspect', async () => {
  const [id] = await put(sql, 'j');
  await worker.take(1);
  await sql`select weir.retire_worker(${worker.workerId}, '[]', '{"name": "Crash", "message": "x"}')`;
  const next = await handWorker(sql);
  await next.exchange([], 1, { modes: ['apart'] });
  await next.take(0, ['j']);
  await sql`select weir.retry_jobs(${[id]}::bigint[])`;
  expect(await next.take(1)).toEqual(['j']);
});

test('a full group with many priorities does not hold up an unrelated job', async () => {
  await set(sql, 'group', 'g', { concurrencyLimit: 1 });
  await sql`
    select weir.insert_jobs(
      json_agg(json_build_object('name', 'job', 'queue', 'default', 'group', 'g', 'cost', 1, 'priority', rank)),
      array_agg(rank), json_agg('g' || rank)
    ) from generate_series(1, 2000) rank`;
  let running = await worker.take(4);
  await put(sql, 'unrelated');
  const started: string[] = [];
  // Each of the group's jobs lasts for ten exchanges.
  for (let exchanges = 0; exchanges < 300 && !started.includes('unrelated'); exchanges++) {
    const done = exchanges % 10 === 0 ? running.splice(0) : [];
    const { labels } = await worker.exchange(done.map(worker.completion), 4 - running.length);
    running = [...running, ...labels];
    started.push(...labels);
  }
  expect(started).toContain('unrelated');
});

test('a deploy that waits for an operator’s edit does not hold up claims', async () => {
  await sql`insert into weir.settings (scope, name) values ('queue', 'mail')`;
  await sql`insert into weir.releases (id, settings) values ('test', '{"queues": {}, "groups": {}}')`;
  await put(sql, 'unrelated');
  let adopting: Promise<void> | undefined;
  await sql.begin(async (tx) => {
    await tx`select from weir.settings for update`;
    adopting = adoptRelease(sql);
    const blocked = () =>
      sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
    await expect.poll(blocked).toHaveLength(1);
    expect(await worker.take(1)).toEqual(['unrelated']);
  });
  await adopting;
});

test('a due job does not wait for a flood of another handler’s due jobs', async () => {
  await set(sql, 'group', 'paused', { paused: true });
  await put(sql, labels('p', 5000), { name: 'other', group: 'paused', delayMs: 60_000 });
  await put(sql, 'unrelated', { delayMs: 60_000 });
  await sql`update weir.delayed set ready_at = ready_at - interval '1 minute'`;
  await sql`update weir.jobs set ready_at = ready_at - interval '1 minute'`;
  expect((await worker.exchange([], 1)).labels).toEqual(['unrelated']);
});

test('jobs to prepare keep their order in a queue that is below its floor and its share', async () => {
  await put(sql, labels('a', 300), { unprepared: {} } as never);
  const standing = { modes: ['prepare' as const], floors: { default: 1 }, leads: { default: -5 } };
  const { labels: claimed } = await worker.exchange([], 2, standing);
  expect(claimed.length).toBeGreaterThan(100);
  expect(claimed).toEqual(labels('a', claimed.length));
  expect(await sql`select sum(waiting)::int as waiting from weir.backlog`).toEqual([
    { waiting: 300 - claimed.length },
  ]);
});
