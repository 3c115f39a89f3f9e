import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRunApp } from '../../e2e/support/runs.ts';
import { defineJob, defineMachine, defineWorkflow, type RunSummary, WeirError } from '../index.ts';

const verbs = [
  ...['pause', 'resume', 'raise', 'cancel', 'retry', 'retry', 'send'],
  ...['cancel job', 'delete job', 'retry job'],
] as const;
const pokes = fc.record({ verb: fc.constantFrom(...verbs), pick: fc.nat(), restMs: fc.nat(8) });

/** Trees that use each kind of step, with limits that they meet. Every fifth handler fails until `calm`. */
function trees() {
  const weather = { calm: false, calls: 0 };
  async function act() {
    const call = ++weather.calls;
    await sleep(call % 7);
    if (!weather.calm && call % 5 === 0) throw new Error('boom');
  }
  const retries = { maxAttempts: 2, backoff: 1 };
  const note = defineJob('note', { costUnits: 0, ...retries, run: act });
  const leaf = defineWorkflow('leaf', retries)
    .step('book', { run: (_state, { weir }) => weir.enqueue(note, undefined).then(act), compensate: act })
    .forEach('race', { items: () => [1, 2, 3], wait: 2, run: act })
    .waitForSignal('go', { timeout: 20, onTimeout: 'last' })
    .step('last', { run: () => ({ done: true }) });
  const order = defineMachine('order', {
    ...retries,
    initial: 'a',
    maxTransitions: 1,
    states: {
      a: { entry: { run: act }, on: { go: 'b' }, after: { delay: 20, to: 'b' } },
      b: { entry: { run: () => act().then(() => ({ event: 'paid' })) }, on: { paid: 'c' } },
      c: { final: 'completed' },
    },
  });
  const root = defineWorkflow('root', { ...retries, maxCostUnits: 12, deadline: '1h' })
    .parallel('both', { one: { run: act, compensate: act }, two: { run: act } })
    .startWorkflows('kids', { workflow: leaf, inputs: () => [{}, {}], into: 'kids' })
    .step('spawn', { run: (_state, { weir }) => weir.machines.start(order).then(act) })
    .startWorkflows('first', { workflow: leaf, inputs: () => [{}, {}], wait: 'any' });
  return { weather, root, config: { jobs: [note], workflows: [root, leaf], machines: [order] } };
}

const seeds = process.env.WEIR_SEEDS?.split(',').map(Number) ?? [1];

test.for(seeds)(
  'controls that race with running trees strand nothing and lose no charge (seed %i)',
  async (seed) => {
    const { weather, root, config } = trees();
    const { weir, sql, work, quiet } = await createRunApp(config);
    await work();
    const ids = await Promise.all([1, 2, 3, 4].map(async () => (await weir.workflows.start(root)).id));
    const controls = ({ kind }: Pick<RunSummary, 'kind'>) =>
      kind === 'machine' ? weir.machines : weir.workflows;
    const allRuns = () => sql<(Pick<RunSummary, 'id' | 'kind' | 'status'> & { used: number })[]>`
    select id::text, kind, status, cost_units::integer as used from weir.runs order by runs.id`;
    const refused = (error: unknown) => {
      if (!(error instanceof WeirError && ['conflict', 'invalid', 'not_found'].includes(error.code)))
        throw error;
    };

    async function poke(verb: (typeof verbs)[number], pick: number) {
      if (verb.endsWith('job')) {
        const jobs = await sql`select id::text from weir.jobs order by jobs.id desc limit 15`;
        return weir.jobs[verb.split(' ')[0] as 'cancel']({ ids: [jobs[pick % jobs.length]!.id] });
      }
      const runs = await allRuns();
      const run = runs[pick % runs.length]!;
      if (verb === 'raise') return controls(run).resume(run.id, { maxCostUnits: run.used + 4 });
      if (verb !== 'send') return controls(run)[verb as 'pause'](run.id);
      return run.kind === 'machine' ? weir.machines.send(run.id, 'go') : weir.workflows.signal(run.id, 'go');
    }
    await Promise.all(
      [0, 1].map(async (operator) => {
        for (const { verb, pick, restMs } of await fc.sample(pokes, {
          seed: seed * 2 + operator,
          numRuns: 70,
          unbiased: true,
        })) {
          await poke(verb, pick).catch(refused);
          await sleep(restMs);
        }
      }),
    );
    weather.calm = true;

    // Only a deadline or a parked job may be left. A run that woke itself for ever would never get here.
    async function settled() {
      const busy = () => sql`
      select name from weir.jobs where ready_at < now() + interval '10 minutes'
        and not exists (select from weir.finished where job_id = id)`;
      await expect.poll(async () => [...(await busy())], { interval: 20 }).toEqual([]);
      await quiet();
      const unexplained = await sql`
      select id, name, status, step, position from weir.runs run
      where status = 'running' or status = 'failed' and error is null or status = 'waiting' and not exists (
        select from weir.runs child where parent_id = run.id and parent_item is not null and finished_at is null
      )`;
      expect([...unexplained]).toEqual([]);
      const miscounted = await sql`
      select id from weir.runs run
      where cost_units > max_cost_units or transitions > max_transitions
        or cost_units <> (select coalesce(sum(cost), 0) from weir.transitions where run_id = run.id)
          + (select coalesce(sum(cost_units), 0) from weir.runs where parent_id = run.id)
        or started_workflows <> cardinality(weir.subtree(array[id])) - 1
        or (select sum(cost) from weir.transitions where run_id = run.id)
          <> (select sum(cost) from weir.branches where run_id = run.id)`;
      expect([...miscounted]).toEqual([]);
    }

    // Whatever was done to it, an operator can bring each tree to its end.
    for (let round = 0; round < 6; round++) {
      await settled();
      for (const run of await allRuns()) {
        if (run.status === 'completed') continue;
        await controls(run).resume(run.id, { maxCostUnits: 1000, maxTransitions: 1000 });
        if (ids.includes(run.id)) await weir.workflows.retry(run.id).catch(refused);
      }
    }
    await settled();
    const runs = await allRuns();
    expect(runs.filter(({ id }) => ids.includes(id)).map(({ status }) => status)).toEqual(
      ids.map(() => 'completed'),
    );
    expect(runs.filter(({ status }) => !['completed', 'failed', 'cancelled'].includes(status))).toEqual([]);
    expect([...(await sql`select * from weir.run_events where kind <> 'message'`)]).toEqual([]);
    expect([...(await sql`select * from weir.delayed`)]).toEqual([]);
    expect([
      ...(await sql`select deadlocks::integer from pg_stat_database where datname = current_database()`),
    ]).toEqual([{ deadlocks: 0 }]);
  },
);
