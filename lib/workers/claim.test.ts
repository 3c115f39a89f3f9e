import { describe, expect, test } from 'vitest';
import { labels, sql, worker } from '../../e2e/support/claim-fixture.ts';
import { handWorker, put, set } from '../../e2e/support/hand-worker.ts';

async function oneByOne(count: number): Promise<string[]> {
  const order: string[] = [];
  while (order.length < count) order.push((await worker.take(1, order.slice(-1)))[0] ?? 'nothing');
  return order;
}

/** Has every refused job wait the five seconds after which it reserves. */
async function waitFiveSeconds() {
  await sql`update weir.reservations set since = since - interval '5 seconds'`;
}

async function runForAMinute() {
  await sql`
    update weir.leases set chains = array(
      select row(queue, name, group_name, cost, claimed_at - interval '1 minute', job_ids)::weir.chain from unnest(chains)
    )`;
}

describe('order', () => {
  test('higher priority starts first, even when it takes several reads', async () => {
    await put(sql, labels('low', 5), { priority: -1 });
    await put(sql, labels('a', 6), { priority: 1, group: 'a' });
    await put(sql, 'b1', { priority: 1, group: 'b' });
    expect(await worker.take(8)).toEqual(['a1', 'b1', 'a2', 'a3', 'a4', 'a5', 'a6', 'low1']);
  });

  test('groups take turns, whatever their backlog and whichever worker asks', async () => {
    await put(sql, labels('a', 50), { group: 'a' });
    await put(sql, labels('b', 2), { group: 'b' });
    await put(sql, labels('none', 2));
    const other = await handWorker(sql);
    const order: string[] = [];
    for (let turn = 0; turn < 8; turn++) order.push(...(await (turn % 2 ? other : worker).take(1)));
    expect(order).toEqual(['a1', 'b1', 'none1', 'a2', 'b2', 'none2', 'a3', 'a4']);
  });

  test('every one of many groups gets a turn before any gets a second', async () => {
    for (const group of labels('g', 60)) await put(sql, [`${group}-1`, `${group}-2`], { group });
    const order = await oneByOne(60);
    expect(order.toSorted()).toEqual(
      labels('g', 60)
        .map((group) => `${group}-1`)
        .sort(),
    );
  });

  test('within a group the oldest goes first, across handlers', async () => {
    for (const label of labels('j', 6))
      await put(sql, label, { group: 'a', name: /[145]/.test(label) ? 'other' : 'job' });
    expect([...(await worker.take(2)), ...(await worker.take(4))]).toEqual(labels('j', 6));
  });

  test('a small queue gets slots beside a giant one', async () => {
    await put(sql, labels('giant', 500), { queue: 'giant', priority: 9 });
    await worker.take(4);
    await put(sql, labels('small', 2), { queue: 'small' });
    expect(await worker.take(1, ['giant1'])).toEqual(['small1']);
  });

  test('a worker takes only the queues and handlers it has', async () => {
    await put(sql, 'unknown', { name: 'unknown', queue: 'mail:eu' });
    await put(sql, 'elsewhere', { queue: 'mail_eu' });
    await put(sql, 'mine', { queue: 'mail:eu' });
    const mailer = await handWorker(sql, { queues: ['mail:*', 'mail%'] });
    expect(await mailer.take(9)).toEqual(['mine']);
  });

  test('a low id that commits after higher ones have started still runs', async () => {
    await sql.begin(async (tx) => {
      await put(tx as never, 'late');
      await put(sql, labels('early', 3));
      expect(await worker.take(2)).toEqual(['early1', 'early2']);
    });
    expect(await worker.take(9)).toEqual(['late', 'early3']);
  });
});

describe('limits', () => {
  test('a job needs room in both its queue and its group, across workers and queues', async () => {
    await set(sql, 'queue', 'one', { costBudget: 6 });
    await set(sql, 'group', 'g', { costBudget: 9 });
    await put(sql, labels('one', 5), { queue: 'one', group: 'g', cost: 3 });
    expect(await worker.take(9)).toEqual(['one1', 'one2']);
    await put(sql, labels('two', 5), { queue: 'two', group: 'g', cost: 3 });
    const other = await handWorker(sql, { queues: ['two'] });
    expect(await other.take(9)).toEqual(['two1']);
    expect(await worker.take(9)).toEqual([]);
    await worker.take(0, ['one1']);
    expect(await other.take(9)).toEqual(['two2']);
  });

  test('a limit that is added counts the jobs that are already running', async () => {
    await put(sql, labels('j', 9), { group: 'g' });
    await worker.take(3);
    await set(sql, 'group', 'g', { concurrencyLimit: 4 });
    expect(await worker.take(9)).toEqual(['j4']);
  });

  test('each match of a pattern has its own budget, and the most specific setting wins field by field', async () => {
    await set(sql, 'group', 't*', { costBudget: 1, concurrencyLimit: 3 });
    await set(sql, 'group', 'tenant:*', { costBudget: 2 });
    await set(sql, 'group', 'tenant:big', { costBudget: 50 });
    for (const group of ['tenant:a', 'tenant:b', 'tenant:big', 'toy'])
      await put(sql, labels(group, 5), { group });
    const counts = await worker
      .take(99)
      .then(() => sql`select group_name, count(*)::int from weir.running group by 1 order by 1`.values());
    expect([...counts]).toEqual([
      ['tenant:a', 2],
      ['tenant:b', 2],
      ['tenant:big', 3],
      ['toy', 1],
    ]);
  });

  test("the lower of a job's limit and the config's wins, but an operator's override beats both", async () => {
    await set(sql, 'group', 'g', { concurrencyLimit: 3 });
    await put(sql, labels('j', 9), { group: 'g', concurrencyLimit: 2 });
    expect(await worker.take(9)).toHaveLength(2);
    await sql`update weir.settings set override = '{"concurrencyLimit": 5}'`;
    expect(await worker.take(9)).toHaveLength(3);
  });

  test('a limit with no group counts every job of that name, in any queue', async () => {
    await put(sql, labels('a', 3), { queue: 'a', concurrencyLimit: 3 });
    await put(sql, labels('b', 3), { queue: 'b', concurrencyLimit: 3 });
    await put(sql, 'unrelated', { queue: 'b', name: 'other' });
    const taken = await worker.take(9);
    expect(taken).toContain('unrelated');
    expect(taken).toHaveLength(4);
    expect(await worker.take(9)).toEqual([]);
    expect(await worker.take(9, ['a1'])).toHaveLength(1);
  });

  test('jobs that cost nothing pass a full budget', async () => {
    await set(sql, 'queue', 'default', { costBudget: 1 });
    await put(sql, labels('paid', 2));
    await put(sql, labels('free', 30), { cost: 0 });
    expect(await worker.take(99)).toEqual(['paid1', ...labels('free', 30)]);
  });

  test.each(['queue', 'group'] as const)(
    'a paused %s waits until it is resumed or the pause expires',
    async (scope) => {
      await set(sql, scope, 'x*', { paused: true });
      await put(sql, labels('j', 2), { queue: 'x1', group: 'x1' });
      await put(sql, 'free');
      expect(await worker.take(9)).toEqual(['free']);
      await set(sql, scope, 'x*', {});
      expect(await worker.take(1)).toEqual(['j1']);
      await sql`update weir.settings set paused = true, paused_until = clock_timestamp() + interval '1 second'`;
      expect(await worker.take(1)).toEqual([]);
      await expect.poll(() => worker.take(1)).toEqual(['j2']);
    },
  );

  test.each(['queue', 'group'] as const)(
    'a job too costly for its %s waits aside until that is raised',
    async (scope) => {
      await set(sql, scope, 'x', { costBudget: 5 });
      await put(sql, labels('huge', 40), { queue: 'x', group: 'x', cost: 6 });
      await put(sql, 'small', { queue: 'x', group: 'x' });
      expect(await worker.take(9)).toEqual(['small']);
      expect(await worker.take(9, ['small'])).toEqual([]);
      expect([...(await sql`select waiting, parked, oversized from weir.lanes`)]).toEqual([
        { waiting: 40, parked: true, oversized: true },
      ]);
      await set(sql, scope, 'x', { costBudget: 12 });
      expect(await worker.take(9)).toEqual(['huge1', 'huge2']);
    },
  );

  test('full groups, however many, do not hide a free one', async () => {
    for (const group of labels('full', 60)) await put(sql, labels(group, 2), { group, concurrencyLimit: 1 });
    expect(await worker.take(60)).toHaveLength(60);
    await put(sql, 'free', { group: 'zzz', priority: -1 });
    expect(await worker.take(1)).toEqual(['free']);
  });

  test('a worker claims ahead, except from a limit that another worker is waiting for', async () => {
    await set(sql, 'group', 'g', { concurrencyLimit: 6 });
    await put(sql, labels('j', 30), { group: 'g' });
    const quick = { weight: 0.1 };
    const first = await worker.exchange([], 2, quick);
    expect(first.labels).toHaveLength(6);
    const other = await handWorker(sql);
    expect(await other.take(2)).toEqual([]);
    expect((await worker.exchange(first.labels.map(worker.completion), 2, quick)).labels).toHaveLength(2);
    expect(await other.take(2)).toHaveLength(2);
  });
});

describe('reservations', () => {
  test.each(['queue', 'group'] as const)(
    'light jobs pass a heavy one for five seconds; then it reserves its %s',
    async (scope) => {
      const place = { queue: 'x', group: 'x' };
      await set(sql, scope, 'x', { costBudget: 4 });
      await put(sql, labels('early', 2), place);
      await put(sql, 'heavy', { ...place, cost: 3 });
      await put(sql, labels('light', 9), place);
      expect(await worker.take(9)).toEqual(['early1', 'early2', 'light1', 'light2']);
      expect(await worker.take(9, ['early1'])).toEqual(['light3']);
      await waitFiveSeconds();
      expect(await worker.take(9, ['early2', 'light1'])).toEqual([]);
      expect(await worker.take(9, ['light2', 'light3'])).toEqual(['heavy', 'light4']);
    },
  );

  /** Leaves group g, budget 4, full of light jobs, and a heavy job in a queue that only another worker serves. */
  async function heavyJobElsewhere() {
    await set(sql, 'group', 'g', { costBudget: 4 });
    const [lighter, heavier] = [
      await handWorker(sql, { queues: ['light'] }),
      await handWorker(sql, { queues: ['heavy'] }),
    ];
    await sql`delete from weir.workers where id = ${worker.workerId}`;
    await put(sql, labels('light', 20), { queue: 'light', group: 'g' });
    await put(sql, 'heavy', { queue: 'heavy', group: 'g', cost: 4 });
    await lighter.take(4);
    expect(await heavier.take(1)).toEqual([]);
    await waitFiveSeconds();
    return { lighter, heavier };
  }

  test('a reservation binds workers that do not serve its queue', async () => {
    const { lighter, heavier } = await heavyJobElsewhere();
    expect(await lighter.take(9, labels('light', 4))).toEqual([]);
    expect(await heavier.take(1)).toEqual(['heavy']);
    await heavier.take(1, ['heavy']);
    expect(await lighter.take(9)).toHaveLength(4);
  });

  test('a reservation does not bind a higher priority', async () => {
    const { lighter } = await heavyJobElsewhere();
    await put(sql, 'urgent', { queue: 'light', group: 'g', priority: 1 });
    expect(await lighter.take(9, ['light1'])).toEqual(['urgent']);
  });

  test.each([
    ['its queue is paused', () => set(sql, 'queue', 'heavy', { paused: true })],
    ['it costs more than its queue’s budget', () => set(sql, 'queue', 'heavy', { costBudget: 3 })],
    ['nobody serves its queue', () => sql`delete from weir.workers where queues = '{heavy}'`],
    ['it is cancelled', () => sql`select weir.cancel_jobs(array(select id from weir.jobs where cost = 4))`],
  ])('a reservation lapses when %s', async (_, block) => {
    const { lighter } = await heavyJobElsewhere();
    expect(await lighter.take(9, ['light1'])).toEqual([]);
    await block();
    await expect.poll(() => lighter.take(9)).toEqual(['light5']);
  });

  test('a job whose queue is held by a long job does not reserve its group', async () => {
    await set(sql, 'queue', 'heavy', { concurrencyLimit: 1 });
    await put(sql, 'long', { queue: 'heavy' });
    await worker.take(1);
    await runForAMinute();
    const { lighter } = await heavyJobElsewhere();
    expect(await lighter.take(9, ['light1'])).toEqual(['light5']);
  });

  test('a heavy job that streams of light ones keep out of both its queue and its group still starts', async () => {
    await set(sql, 'queue', 'q', { costBudget: 3 });
    await set(sql, 'group', 'g', { costBudget: 3 });
    await put(sql, labels('q', 50), { queue: 'q' });
    await put(sql, labels('g', 50), { group: 'g' });
    const running = await worker.take(9);
    await put(sql, 'heavy', { queue: 'q', group: 'g', cost: 3 });
    await worker.take(9);
    await runForAMinute();
    await waitFiveSeconds();
    for (let step = 0; step < 30 && !running.includes('heavy'); step++) {
      running.push(...(await worker.take(9, running.splice(0, 1))));
    }
    expect(running).toContain('heavy');
  });

  test('a reserver starts although many other groups have their turn before it', async () => {
    await set(sql, 'queue', 'default', { costBudget: 2 });
    await put(sql, 'first', { group: 'a' });
    await put(sql, 'heavy', { group: 'b', cost: 2 });
    for (const group of labels('c', 40)) await put(sql, labels(group, 2), { group });
    const running = await worker.take(9);
    await waitFiveSeconds();
    expect(await worker.take(9, running)).toEqual(['heavy']);
  });
});
