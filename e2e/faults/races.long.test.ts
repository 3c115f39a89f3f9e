import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { WeirError } from '../../lib/index.ts';
import { createApp } from '../support/scripted/app.ts';
import { peak } from '../support/scripted/trace.ts';

const rounds = 10_000;
const kills = 8;
const groups = ['a', 'b', 'c'];
const limits = { costBudget: 30, concurrencyLimit: 14 };

const weighted = <const Value>(...choices: [Value, number][]) =>
  fc.oneof(...choices.map(([value, weight]) => ({ arbitrary: fc.constant(value), weight })));

const round = fc.record({
  script: weighted(
    ['yield', 20],
    ['sleep 3', 10],
    ['sleep 25', 6],
    ['sleep 2, fail oops', 3],
    ['until never', 1],
  ),
  options: fc.record({
    queue: fc.constantFrom('first', 'second'),
    concurrencyGroup: fc.constantFrom(...groups, undefined),
    costUnits: fc.integer({ min: 0, max: 4 }),
    delay: weighted([undefined, 9], [20, 1]),
  }),
  action: weighted([undefined, 6], ['cancel', 1], ['delete', 1]),
  afterMs: fc.nat(40),
});

test('10,000 races of enqueue, finish, cancel, delete, timeout and kill leave nothing behind', async () => {
  const app = await createApp({
    // Sleeps of 25 ms end sometimes just before this timeout is noticed, and sometimes just after.
    jobs: { job: { timeout: 20, backoff: 0, maxAttempts: 2 } },
    queues: { first: { costBudget: 40 } },
    groups: { '*': limits },
  });
  app.work(['--workers', '3', '--concurrency', '16']);
  await app.staffed(3);

  const plan = await fc.sample(round, { seed: 14, numRuns: rounds, unbiased: true });
  const planOf = new Map<string, (typeof plan)[number]>();
  const done = { cancel: new Set<string>(), delete: new Set<string>() };
  const play = async (step: (typeof plan)[number]) => {
    const id = await app.enqueue('job', step.script, step.options);
    planOf.set(id, step);
    if (!step.action) return;
    await sleep(step.afterMs);
    try {
      await app.weir.jobs[step.action](id);
      done[step.action].add(id);
    } catch (error) {
      if (!(error instanceof WeirError && error.code === 'conflict')) throw error;
    }
  };
  const killed = new Set<number>();
  const killBusyWorker = async () => {
    const [busy] = await app.sql`
      select pid from weir.running join weir.workers on id = worker_id
      where pid <> all (${[...killed]}::integer[]) limit 1`;
    if (!busy) return;
    killed.add(busy.pid);
    process.kill(busy.pid, 'SIGKILL');
  };

  const steps = plan.values();
  let waiting = 0;
  const player = async () => {
    for (const step of steps) {
      // Keeping the line short is what makes a cancel or a delete meet its job as it starts or ends.
      while (waiting > 60) await sleep(5);
      await play(step);
    }
  };
  const referee = async () => {
    while (planOf.size < rounds) {
      waiting = (await app.sql`select count(*)::integer from weir.ready`)[0]!.count;
      if (planOf.size > ((killed.size + 0.5) * rounds) / kills) await killBusyWorker();
      await sleep(20);
    }
    waiting = 0;
  };
  await Promise.all([referee(), ...Array.from({ length: 24 }, player)]);
  await app.drained();

  const states = new Map(
    (await app.sql`select job_id, state from weir.finished`).map((row) => [row.jobId, row.state]),
  );
  const runs = app.runs();
  const ended = new Set(runs.filter((run) => run.endedAt).map(({ id }) => id));
  const wrong = [...planOf].filter(([id, { script }]) => {
    const state = states.get(id);
    if (done.delete.has(id)) return state !== undefined;
    if (state === 'completed') return !ended.has(id) || /fail|never/.test(script);
    // Any job that sleeps can time out on a busy machine.
    return done.cancel.has(id) ? state !== 'cancelled' : state !== 'failed' || script === 'yield';
  });
  expect(wrong).toEqual([]);

  // Each run is accounted for by an attempt on record, or by the job's completion.
  const recorded = await app.sql`
    select id, (select count(*)::integer from weir.attempts where job_id = jobs.id) as attempts from weir.jobs`;
  const allowed = new Map(
    recorded.map(({ id, attempts }) => [id, attempts + Number(states.get(id) === 'completed')]),
  );
  for (const { id } of runs) if (allowed.has(id)) allowed.set(id, allowed.get(id)! - 1);
  expect([...allowed].filter(([, left]) => left < 0)).toEqual([]);

  // Every kind of race really took place.
  const outcomes = await app.sql`select distinct outcome from weir.attempts`;
  expect(outcomes.map(({ outcome }) => outcome)).toEqual(
    expect.arrayContaining(['cancelled', 'crashed', 'failed', 'timeout']),
  );
  expect(killed.size).toBeGreaterThanOrEqual(kills / 2);
  const started = new Set(runs.map(({ id }) => id));
  for (const ids of [done.cancel, done.delete]) {
    expect(new Set([...ids].map((id) => started.has(id)))).toEqual(new Set([true, false]));
  }

  const cost = ({ id }: { id: string }) => planOf.get(id)!.options.costUnits;
  for (const group of groups) {
    const own = runs.filter(({ id }) => planOf.get(id)!.options.concurrencyGroup === group);
    expect(peak(own)).toBeLessThanOrEqual(limits.concurrencyLimit);
    expect(peak(own, cost)).toBeLessThanOrEqual(limits.costBudget);
    expect(await app.weir.groups.get(group)).toMatchObject({ waiting: 0, running: 0, costInUse: 0 });
  }
  const leftovers = () => app.sql`
    select 'running' as "in" from weir.running union all select 'leases' from weir.held
    union all select 'lanes' from weir.lanes union all select 'arrivals' from weir.arrivals
    union all select 'ready' from weir.ready union all select 'delayed' from weir.delayed
    union all select 'cancellations' from weir.cancellations union all select 'reservations' from weir.reservations
    union all select 'attempts' from weir.attempts where job_id not in (select id from weir.jobs)`;
  await expect.poll(async () => [...(await leftovers())]).toEqual([]);
  const counted = await app.sql`
    select state, queue, sum(jobs)::integer as jobs from weir.counts group by 1, 2 having sum(jobs) <> 0 order by 1, 2`;
  const truth = await app.sql`
    select state, queue, count(*)::integer as jobs from weir.finished group by 1, 2 order by 1, 2`;
  expect([...counted]).toEqual([...truth]);
  expect(states.size).toBe(rounds - done.delete.size);
}, 180_000);
