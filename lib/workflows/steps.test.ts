import { expect, test } from 'vitest';
import { z } from 'zod';
import { createGate, createRunApp } from '../../e2e/support/runs.ts';
import { defineWorkflow, PermanentError } from '../index.ts';

test('each kind of step adds to the state, in order, and the history has its cost', async () => {
  const specialist = defineWorkflow('specialist', { input: z.object({ n: z.number() }) }).step('double', {
    costUnits: 3,
    run: ({ n }) => ({ doubled: n * 2 }),
  });
  const research = defineWorkflow('research', {
    input: z.object({ topic: z.string().trim() }),
    queue: 'providers',
  })
    .step('plan', { costUnits: 2, run: ({ topic }) => ({ tasks: [3, 1, 2], title: `On ${topic}` }) })
    .forEach('fetch', {
      items: ({ tasks }) => tasks,
      into: 'found',
      costUnits: (task) => task,
      async run(task, { topic }, ctx) {
        await new Promise((resolve) => setTimeout(resolve, task * 15));
        return `${ctx.index}:${topic}:${task}`;
      },
    })
    .parallel('check', {
      facts: { run: () => ({ facts: true }) },
      style: { run: () => ({ style: 'plain' }) },
    })
    .startWorkflows('experts', {
      workflow: specialist,
      inputs: ({ tasks }) => tasks.map((n) => ({ n })),
      into: 'reports',
    })
    .sleep('cool-off', 30)
    .step('nothing', { run() {} });
  const { weir, reaches } = await createRunApp({ workflows: [research, specialist] });

  const { id, created } = await weir.workflows.start(research, { topic: ' weirs ' });
  const run = await reaches(id, 'completed');
  expect(created).toBe(true);
  expect(run.state).toEqual({
    topic: 'weirs',
    tasks: [3, 1, 2],
    title: 'On weirs',
    found: ['0:weirs:3', '1:weirs:1', '2:weirs:2'],
    facts: true,
    style: 'plain',
    reports: [3, 1, 2].map((n) => ({ n, doubled: n * 2 })),
  });
  expect(run.budget).toEqual({
    transitions: { used: 6, limit: 10_000 },
    forEachItems: { used: 3, limit: 10_000 },
    stateBytes: { used: JSON.stringify(run.state).length, limit: 4 * 1024 * 1024 },
    costUnits: { used: 20, limit: null },
    startedWorkflows: { used: 3, limit: 1000 },
  });
  const { items } = await weir.workflows.transitions(id);
  expect(items.map(({ step, cost, total }) => [step, cost, total])).toEqual([
    ['plan', 2, 2],
    ['fetch', 6, 8],
    ['check', 2, 10],
    ['experts', 9, 19],
    ['cool-off', 0, 19],
    ['nothing', 1, 20],
  ]);
  expect((await weir.jobs.list({ name: 'research/fetch', state: 'completed' })).items).toMatchObject(
    new Array(3).fill({ queue: 'providers' }),
  );
});

test('goto loops and skips, append keeps each pass, and a state schema fills in defaults', async () => {
  const keys = new Set<string>();
  const state = z.object({ round: z.number().default(0), seen: z.array(z.string()).default([]) });
  const loop = defineWorkflow('loop', { state })
    .step('count', { run: ({ round }) => ({ round: round + 1 }) })
    .forEach('look', {
      items: () => ['a', 'b'],
      into: 'seen',
      append: true,
      run(item, { round }, ctx) {
        keys.add(ctx.idempotencyKey);
        return item + round;
      },
    })
    .goto('again', { to: 'count', when: ({ round }) => round < 3 })
    .goto('skip', { to: 'last' })
    .step('skipped', { run: () => ({ round: -1 }) })
    .forEach('last', { items: () => [], run: () => 'never' });
  const { weir, reaches, history } = await createRunApp({ workflows: [loop] });

  const { id } = await weir.workflows.start(loop, {});
  const run = await reaches(id, 'completed');
  expect(run.state).toEqual({ round: 3, seen: ['a1', 'b1', 'a2', 'b2', 'a3', 'b3'] });
  expect((await history(id)).map((line) => line.split(' ')[0]).join(' ')).toBe(
    'count look again count look again count look skip last',
  );
  expect(run.budget.transitions.used).toBe(10);
  expect(keys.size).toBe(6);
});

test.for([
  ['any', [2]],
  [2, [2, 4]],
] as const)('wait: %s takes the first results and cancels the rest', async ([wait, expected]) => {
  const gate = createGate();
  const child = defineWorkflow('child', { input: z.object({ n: z.number() }) })
    .goto('quick', { to: 'end', when: ({ n }) => expected.some((quick) => quick === n) })
    .waitForSignal('never')
    .step('end', { run() {} });
  const race = defineWorkflow('race')
    .forEach('jobs', {
      items: () => [1, 2, 3, 4],
      into: 'jobs',
      wait,
      async run(n, _state, { signal }) {
        if (n === 1) throw new PermanentError('no');
        if (!expected.some((quick) => quick === n)) await gate.pass(signal);
        return n;
      },
    })
    .startWorkflows('runs', {
      workflow: child,
      inputs: () => [1, 2, 3, 4].map((n) => ({ n })),
      into: 'runs',
      wait,
    });
  const { weir, reaches, quiet } = await createRunApp({ workflows: [race, child] });

  const { id } = await weir.workflows.start(race);
  expect((await reaches(id, 'completed')).state).toEqual({
    jobs: expected,
    runs: expected.map((n) => ({ n })),
  });
  await quiet();
  const cancelled = await weir.workflows.list({ status: 'cancelled' });
  expect(cancelled.items).toHaveLength(4 - expected.length);
  expect((await weir.jobs.list({ name: 'race/jobs', state: 'completed' })).items).toHaveLength(
    expected.length,
  );
});

test("children with wait: 'none' outlive their parent", async () => {
  const child = defineWorkflow('child').waitForSignal('go');
  const parent = defineWorkflow('parent').startWorkflows('start', {
    workflow: 'child',
    inputs: () => [{}],
    wait: 'none',
  });
  const { weir, reaches } = await createRunApp({ workflows: [parent, child] });

  const { id } = await weir.workflows.start(parent);
  await reaches(id, 'completed');
  const [started] = (await weir.workflows.list({ parentId: id })).items;
  await weir.workflows.signal(started!.id, 'go');
  await reaches(started!.id, 'completed');
});

test('an early signal is kept, each is used once, and one that its schema refuses is recorded', async () => {
  const votes = defineWorkflow('votes', {
    state: z.object({ vote: z.number().default(0), sum: z.number().default(0) }),
  })
    .waitForSignal('vote', { schema: z.number(), into: 'vote' })
    .step('add', { run: ({ vote, sum }) => ({ sum: sum * 10 + vote }) })
    .goto('more', { to: 'vote', when: ({ vote }) => vote !== 9 });
  const { weir, reaches, work, history } = await createRunApp({ workflows: [votes] }, { idle: true });

  const { id } = await weir.workflows.start('votes');
  for (const vote of [1, 'two', 3]) await weir.workflows.signal(id, 'vote', vote);
  await work();
  await expect.poll(() => weir.workflows.get(id)).toMatchObject({ status: 'waiting', state: { sum: 13 } });
  await expect(weir.workflows.signal(id, 'vot', 1)).rejects.toThrow(
    'never waits for a signal "vot". Its signals are "vote"',
  );
  await weir.workflows.signal(id, 'vote', 9);
  expect((await reaches(id, 'completed')).state.sum).toBe(139);
  expect(await history(id)).toContain('rejected vote failed');
  await expect(weir.workflows.signal(id, 'vote', 1)).rejects.toMatchObject({ code: 'conflict' });
  await expect(weir.workflows.signal('999', 'vote', 1)).rejects.toMatchObject({ code: 'not_found' });
});

test("a signal's timeout fails the run unless it names a step, and a finished run leaves no timer", async () => {
  const strict = defineWorkflow('strict', { deadline: '7d' }).waitForSignal('approval', { timeout: 50 });
  const lenient = defineWorkflow('lenient', { deadline: '7d' })
    .waitForSignal('approval', { timeout: 50, onTimeout: 'escalate' })
    .step('approve', { run: () => ({ approved: true }) })
    .step('escalate', { run: () => ({ escalated: true }) });
  const { weir, reaches, history, quiet } = await createRunApp({ workflows: [strict, lenient] });

  const [first, second] = await Promise.all([weir.workflows.start(strict), weir.workflows.start(lenient)]);
  expect((await reaches(first.id, 'failed')).error).toMatchObject({
    name: 'SignalTimeout',
    step: 'approval',
  });
  expect((await reaches(second.id, 'completed')).state).toEqual({ escalated: true });
  expect(await history(second.id)).toEqual(['approval timed_out', 'escalate completed']);
  await quiet();
  expect((await weir.jobs.list({ state: 'scheduled' })).items).toEqual([]);

  await weir.workflows.signal(first.id, 'approval');
  await weir.workflows.retry(first.id);
  await reaches(first.id, 'completed');
});

test('a start joins a transaction, and a key starts one run however many race', async () => {
  const flow = defineWorkflow('flow', { input: z.object({ n: z.number() }) }).step('only', { run() {} });
  const { weir, sql, reaches } = await createRunApp({ workflows: [flow] });

  const rolledBack = sql.begin(async (tx) => {
    await weir.workflows.start(flow, { n: 1 }, { tx });
    throw new Error('undo');
  });
  await expect(rolledBack).rejects.toThrow('undo');
  expect((await weir.workflows.list()).items).toEqual([]);

  const starts = await Promise.all(
    Array.from({ length: 20 }, () => weir.workflows.start(flow, { n: 2 }, { idempotencyKey: 7 })),
  );
  expect(new Set(starts.map(({ id }) => id)).size).toBe(1);
  expect(starts.filter(({ created }) => created)).toHaveLength(1);

  const joined = await weir.wrap(sql).begin(() => weir.workflows.start(flow, { n: 3 }));
  await reaches(joined.id, 'completed');
  await expect(weir.workflows.start(flow, { n: 'x' } as never)).rejects.toThrow(
    'Workflow "flow" refused its input. input.n:',
  );
  const byName = await weir.workflows.start('flow', { n: 'x' });
  expect((await reaches(byName.id, 'failed')).error?.message).toContain('refused its input. input.n:');
});

test("a mistake in a step's own functions fails the run and names the step", async () => {
  const workflows = [
    defineWorkflow('items').forEach('each', { items: () => 5 as never, run() {} }),
    defineWorkflow('result').step('each', { run: () => 5 as never }),
    defineWorkflow('clash').parallel('each', { a: { run: () => ({ x: 1 }) }, b: { run: () => ({ x: 2 }) } }),
    defineWorkflow('few').forEach('each', { items: () => [1], wait: 2, run() {} }),
    defineWorkflow('hint').step('each', { costUnits: () => -1, run() {} }),
    defineWorkflow('frozen', { maxAttempts: 1 }).forEach('each', {
      items: () => [1],
      run: (_item, state) => Object.assign(state, { x: 1 }),
    }),
  ];
  const { weir, reaches } = await createRunApp({ workflows });

  const errors = await Promise.all(
    workflows.map(
      async (workflow) => (await reaches((await weir.workflows.start(workflow)).id, 'failed')).error,
    ),
  );
  expect(errors).toMatchObject(
    [
      /items of "each" must be an array/,
      /result of "each" must be an object/,
      /"a" and "b" gave different values for "x"/,
      /waits for 2 results/,
      /costUnits must be/,
      /not extensible/,
    ].map((message) => ({ step: 'each', message: expect.stringMatching(message) })),
  );
});

test('a run keeps its step list across a deploy, and waits for a step that was removed', async () => {
  const start = defineWorkflow('flow').waitForSignal('go');
  const first = start.step('old', { run: () => ({ by: 'first' }) });
  const second = start.step('new', { run: () => ({ fresh: true }) });
  const third = second.step('old', { run: () => ({ by: 'third' }) });
  const { weir, reaches, work, worker } = await createRunApp({ workflows: [first] });

  const { id } = await weir.workflows.start(first);
  await reaches(id, 'waiting');
  await worker!.stop();
  const deployed = await work({ workflows: [second] });
  await weir.workflows.signal(id, 'go');
  await expect
    .poll(() => weir.workflows.get(id))
    .toMatchObject({ status: 'waiting', missing: 'old', waitingFor: expect.stringContaining('old') });

  await deployed.stop();
  await work({ workflows: [third] });
  expect((await reaches(id, 'completed')).state).toEqual({ by: 'third' });
});
