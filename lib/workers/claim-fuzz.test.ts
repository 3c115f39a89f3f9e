import { expect, test } from 'vitest';
import { createTestDatabase, type TestDatabase } from '../../e2e/support/database.ts';
import { handWorker, put, set } from '../../e2e/support/hand-worker.ts';
import { passTime as age } from '../../e2e/support/pass-time.ts';
import { retireWorker } from './leases.ts';
import type { JobMode, Report } from './protocol.ts';

type Sql = TestDatabase['sql'];

const seeds = Array.from({ length: Number(process.env.WEIR_FUZZ_SEEDS ?? 4) }, (_, index) => index + 1);
const modes: JobMode[] = ['run', 'prepare', 'apart', 'alone'];
const queues = ['one', 'two'];
const groups = ['a', 'b', 'c'];

/** What is wrong with the tables, in words. */
async function faults(sql: Sql): Promise<string[]> {
  const rows = await sql`
    select 'job ' || id || ' is in ' || count(job_id) || ' places' as fault
    from weir.jobs left join (
      select job_id from weir.ready union all select job_id from weir.delayed
      union all select job_id from weir.held union all select job_id from weir.finished
    ) place on job_id = id group by id having count(job_id) <> 1
    union all
    select 'lane ' || lane_id || ' is miscounted by ' || sum(waiting)
    from (select lane_id, waiting from weir.backlog union all select lane_id, -1 from weir.ready) counted
    group by lane_id having sum(waiting) <> 0
    union all
    select 'job ' || job_id || ' is cancelling but not held' from weir.cancellations
    where job_id not in (select job_id from weir.held)`;
  return rows.map((row) => row.fault);
}

/** The gates of these jobs that are over a limit. Only a start can be blamed, since limits are also lowered. */
async function passedLimits(sql: Sql, started: number[]): Promise<string[]> {
  const rows = await sql`
    select gate.scope || ':' || gate.name as gate
    from weir.jobs job, lateral (values ('queue', queue), ('group', group_name)) gate (scope, name),
      weir.limits(gate.scope, gate.name, now()) allowed, lateral (
        select sum(cost) as cost, count(*) as jobs from weir.running
        where gate.name = case gate.scope when 'queue' then running.queue else running.group_name end
      ) used
    where job.id = any (${started}::bigint[])
      and (allowed.paused or used.cost > allowed.cost_budget or used.jobs > allowed.concurrency_limit)`;
  return rows.map((row) => row.gate);
}

/** Far longer than a test, so that only `passTime` moves a window on. */
const stepMs = 3_600_000;

/** The test's own account of the starts under a rate limit, by gate, in steps of `passTime`. */
function rateAccount(sql: Sql) {
  const starts: { gate: string; id: number; cost: number; step: number }[] = [];
  let step = 0;
  return {
    async passTime() {
      step++;
      await age(sql, stepMs);
    },
    giveBack(id: number) {
      const last = starts.findLast((start) => start.id === id);
      for (const start of starts) if (start.id === id && start.step === last?.step) start.cost = 0;
    },
    /** An edit starts the account afresh, since a start counts only under the limit of its time. */
    forget: () => starts.splice(0),
    /** Notes these jobs' starts, and gives the gates that they took past a rate. */
    async note(started: number[]): Promise<string[]> {
      const rows = await sql`
        select job.id::int, job.cost, gate.scope || ':' || gate.name as gate, rate_units
        from weir.jobs job, lateral (values ('queue', queue), ('group', group_name)) gate (scope, name),
          weir.limits(gate.scope, gate.name, now())
        where job.id = any (${started}::bigint[]) and rate_units is not null and job.cost > 0`;
      starts.push(...rows.map(({ gate, id, cost }) => ({ gate, id, cost, step })));
      const used = (gate: string) =>
        starts.reduce(
          (sum, start) => sum + (start.gate === gate && start.step >= step - 1 ? start.cost : 0),
          0,
        );
      return rows.filter(({ gate, rateUnits }) => used(gate) > rateUnits).map(({ gate }) => gate);
    },
  };
}

async function play(sql: Sql, seed: number) {
  let state = seed * 7919;
  const below = (bound: number) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
  const pick = <T>(choices: readonly T[]) => choices[below(choices.length)];
  const hire = async () => ({ hand: await handWorker(sql), held: [] as string[] });
  const workers = [await hire(), await hire()];
  const ids: number[] = [0];
  let count = 0;
  const preparing = new Set<number>();
  const rates = rateAccount(sql);

  const enqueue = async (through: Sql) => {
    const labels = Array.from({ length: 1 + below(4) }, () => `j${count++}`);
    const spec = {
      name: pick(['job', 'other']),
      queue: pick(queues),
      group: pick([...groups, undefined]),
      cost: pick([0, 1, 1, 2, 5]),
      priority: pick([0, 0, 0, 1]),
      concurrencyLimit: pick([undefined, undefined, undefined, 2]),
      delayMs: pick([undefined, undefined, undefined, 0.001]),
    };
    const byName = { name: spec.name, queue: spec.queue, cost: 0, unprepared: {} };
    ids.push(...(await put(through, labels, below(4) === 0 ? byName : spec)));
  };
  const exchange = async (worker: (typeof workers)[number], finishAll = false) => {
    const ending = worker.held.filter(() => finishAll || below(2) === 0);
    const reports = ending.map((label): Report => {
      const done = worker.hand.completion(label);
      if (preparing.delete(done.id)) {
        const hints = {
          queue: pick(queues),
          group: pick([...groups, '']),
          cost: 1,
          priority: 0,
          maxAttempts: 3,
        };
        return { id: done.id, outcome: 'prepared', hints: { ...hints, concurrencyLimit: null, tags: [] } };
      }
      const others: Report[] = [
        { id: done.id, outcome: 'released' },
        { id: done.id, outcome: 'failed', error: { name: 'Error', message: 'no' }, delayMs: 0 },
      ];
      return finishAll ? done : pick([done, done, ...others]);
    });
    for (const { id, outcome } of reports) if (outcome === 'released') rates.giveBack(id);
    const standing = {
      floors: { [pick(queues)]: pick([0.015, 0.5, 1, 2]) },
      leads: Object.fromEntries(queues.map((queue) => [queue, below(7) - 4])),
    };
    const { labels, reply } = await worker.hand.exchange(reports, finishAll ? 5 : below(6), {
      modes,
      ...(below(3) > 0 && standing),
    });
    const unprepared = Object.keys((reply.status !== 'lost' && reply.jobs?.unprepared) || {}).map(Number);
    for (const id of unprepared) preparing.add(id);
    worker.held = [...worker.held.filter((label) => !ending.includes(label)), ...labels];
    const started = labels
      .map((label) => worker.hand.ids.get(label) as number)
      .filter((id) => !unprepared.includes(id));
    expect(await passedLimits(sql, started)).toEqual([]);
    expect(await rates.note(started)).toEqual([]);
    return ending.length + labels.length;
  };
  const work = () => exchange(pick(workers));
  const someIds = () => Array.from({ length: 3 }, () => pick(ids.slice(-30)));
  const edit = () => {
    const [scope, names] = pick([
      ['queue', queues],
      ['group', groups],
    ] as const);
    const limits = {
      costBudget: pick([undefined, 1, 3, 6]),
      concurrencyLimit: pick([undefined, 1, 3]),
      rateLimit: pick([undefined, undefined, 4, 7].map((units) => units && { units, per: 1.5 * stepMs })),
    };
    rates.forget();
    return set(sql, scope, pick([...names, ...names, '*']), { ...limits, paused: below(8) === 0 });
  };
  const commitLate = () =>
    sql.begin(async (tx) => {
      await enqueue(tx as never);
      await enqueue(sql);
      await work();
    });
  const crash = async () => {
    const index = below(workers.length);
    await retireWorker(sql, workers[index].hand.workerId, { crash: { name: 'Crash', message: 'gone' } });
    workers[index] = await hire();
  };
  const steps = [
    ...Array<() => Promise<unknown>>(8).fill(work),
    () => enqueue(sql),
    commitLate,
    edit,
    crash,
    rates.passTime,
    () => sql`select weir.cancel_jobs(${someIds()}::bigint[])`,
    () => sql`select weir.retry_jobs(${someIds()}::bigint[])`,
    () => sql`select weir.delete_jobs(${someIds()}::bigint[])`,
  ];

  // No edit precedes a drain, since one would wake the very lanes that may have been stranded.
  const drain = async () => {
    for (let quiet = 0; quiet < 3;) {
      await rates.passTime();
      quiet = (await exchange(workers[0], true)) + (await exchange(workers[1], true)) > 0 ? 0 : quiet + 1;
    }
    const stranded = await sql`
      select job.id from weir.ready join weir.jobs job on job.id = job_id,
        weir.limits('queue', queue, now()) of_queue, weir.limits('group', group_name, now()) of_group
      where not (of_queue.paused or of_group.paused)
        and coalesce(job.cost <= least(of_queue.most_cost, of_group.most_cost), true)`;
    expect([...stranded]).toEqual([]);
  };

  for (let round = 0; round < 2; round++) {
    for (let step = 0; step < 80; step++) {
      await pick(steps)();
      expect(await faults(sql)).toEqual([]);
    }
    await drain();
  }
  await sql`delete from weir.settings`;
  await drain();
  const left = await sql`select id from weir.lanes union all select lane_id from weir.reservations`;
  expect([...left]).toEqual([]);
}

test.each(seeds)(
  'no job is lost or stranded and no limit is passed, seed %i',
  { timeout: 60_000 },
  async (seed) => {
    const database = await createTestDatabase();
    try {
      await play(database.sql, seed);
    } finally {
      await database.drop();
    }
  },
);
