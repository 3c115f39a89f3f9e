// Workers and Postgres are killed at random points in 1,000 runs.
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../lib/index.ts';
import { createProject, startWeir } from '../support/command.ts';
import { startOwnServer } from '../support/own-server.ts';

test('every run finishes, with no transition skipped or doubled', { timeout: 240_000 }, async () => {
  const server = await startOwnServer();
  const { sql, url } = server;
  const weir = createClient({ databaseUrl: url });
  onTestFinished(async () => {
    await weir.close();
    await server.drop();
  });
  await Promise.all(
    Array.from({ length: 1000 }, async (_, n) => {
      if (n % 4 === 0) return weir.machines.send((await weir.machines.start('machine')).id, 'push');
      const { id } = await weir.workflows.start('flow', n % 10 === 1 ? { doomed: true } : {});
      await weir.workflows.signal(id, 'go', 'once');
    }),
  );
  const config = join(import.meta.dirname, '../support/killed-runs/weir.config.js');
  startWeir(createProject(), ['work', '--config', config], { DATABASE_URL: url });

  const transitions = async () => (await sql`select count(*)::int as n from weir.transitions`)[0]!.n;
  const points = await fc.sample(fc.integer({ min: 1, max: 1000 }), { seed: 2, numRuns: 8 });
  for (const [round, offset] of points.entries()) {
    await expect.poll(transitions, { timeout: 90_000 }).toBeGreaterThan(round * 1300 + offset);
    if (round % 4 === 1) {
      await server.kill();
      await server.start();
    } else {
      const busy = () =>
        sql`select pid from weir.workers where id in (select worker_id from weir.held) order by id desc`;
      await expect.poll(async () => process.kill((await busy())[0]!.pid, 'SIGKILL')).toBe(true);
    }
  }
  const unfinished = async () =>
    (await sql`select count(*)::int as n from weir.runs where finished_at is null`)[0]!.n;
  await expect.poll(unfinished, { timeout: 120_000, interval: 200 }).toBe(0);

  const outcomes = await sql`
    select name, status, cost_units::int as cost, started_workflows as started, count(*)::int as runs,
      regexp_replace(state ->> 'trail', '^\\d+', 'parent ') as trail, state::jsonb - 'trail' - 'doomed' as rest,
      (select string_agg(step, ' ' order by seq) from weir.transitions where run_id = run.id) as steps
    from weir.runs run group by 1, 2, 3, 4, 6, 7, 8 order by 1, 2, 6`;
  const rest = { items: [1, 2, 3, 1, 2, 3], kids: [{ trail: 'c' }], signal: 'once' };
  const flow = { name: 'flow', cost: 12, started: 2, rest };
  const steps = 'a each again a each kids spawn go nap z';
  const child = {
    name: 'child',
    status: 'completed',
    cost: 1,
    started: 0,
    runs: 750,
    rest: {},
    steps: 'work',
  };
  expect([...outcomes]).toEqual([
    { ...child, trail: 'c' },
    { ...child, trail: 'parent c' },
    { ...flow, status: 'completed', runs: 650, trail: 'aasz', steps },
    { ...flow, status: 'failed', runs: 100, trail: 'aas', steps: `${steps} a a` },
    {
      name: 'machine',
      status: 'completed',
      cost: 2,
      started: 0,
      runs: 250,
      trail: 'xy',
      rest: {},
      steps: 'one two three end',
    },
  ]);
  const [{ crashed }] =
    await sql`select count(*)::int as crashed from weir.attempts where outcome = 'crashed'`;
  expect(crashed).toBeGreaterThan(0);
});
