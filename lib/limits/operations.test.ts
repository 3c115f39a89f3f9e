import { describe, expect, test } from 'vitest';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { defineJob } from '../jobs/define.ts';
import { operations } from '../operations/index.ts';

describe.each([
  ['queues', 'queue'],
  ['groups', 'concurrencyGroup'],
] as const)('%s', (family, hint) => {
  const { get, list, pause, resume, update, reset, preview } = operations[family];

  test('an override sits beside the default, is obeyed, and can be reset', async () => {
    const { weir, call, work, hold, counted } = await setUpOperations();
    const job = defineJob('call', { [hint]: 'main', costUnits: 2, run: hold });
    await weir.enqueueMany(job, Array(6).fill(null));
    await work({ jobs: [job], [family]: { main: { costBudget: 4, concurrencyLimit: 9 } } });
    await counted({ running: 2 });
    expect(await call(get, { name: 'main' })).toMatchObject({
      waiting: 4,
      running: 2,
      costInUse: 4,
      costBudget: 4,
      version: 0,
      heldBackBy: { reason: `${family.slice(0, -1)}_budget` },
      oldestWaitMs: expect.any(Number),
    });

    expect(await call(update, { name: 'main', costBudget: ' 1,000 ', note: ' launch ' })).toMatchObject({
      costBudget: 1000,
      concurrencyLimit: 9,
      defaults: { costBudget: 4, concurrencyLimit: 9 },
      overrideNote: 'launch',
    });
    await counted({ running: 6 });
    const lifted = await call(update, { name: 'main', concurrencyLimit: null });
    expect(lifted).toMatchObject({ concurrencyLimit: null, overrideNote: 'launch', heldBackBy: null });
    expect(lifted.override).toEqual({ costBudget: 1000, concurrencyLimit: null });
    const restored = await call(reset, { name: 'main' });
    expect(restored).toMatchObject({ costBudget: 4, concurrencyLimit: 9, overrideNote: null, version: 3 });
    expect(restored.override).toEqual({});
  });

  test('a pause and an override end by themselves', async () => {
    const { weir, call, work, counted } = await setUpOperations();
    const job = defineJob('call', { [hint]: 'main', run() {} });
    await work({ jobs: [job] });
    const until = new Date(Date.now() + 3_600_000);
    const paused = await call(pause, { name: 'main', until: until.toISOString(), note: 'deploy' });
    expect(paused).toMatchObject({ paused: true, pausedUntil: until, pauseNote: 'deploy' });
    await weir.enqueue(job, null);
    await call(update, { name: 'main', costBudget: 0, until: '1s', note: 'hold on' });
    await call(pause, { name: 'main', until: 500 });

    await counted({ completed: 1 });
    const ended = {
      paused: false,
      pausedUntil: null,
      costBudget: null,
      overrideUntil: null,
      overrideNote: null,
    };
    expect(await call(get, { name: 'main' })).toMatchObject(ended);
    expect(await call(update, { name: 'main', concurrencyLimit: 2 })).toMatchObject(ended);
  });

  test('of several people editing one version, one wins and the rest get a conflict', async () => {
    const { as, call } = await setUpOperations();
    const edits = [1, 2, 3, 4].map((n) =>
      as('operator', `op${n}`)(update, { name: 'main', costBudget: n, ifVersion: 0 }),
    );
    const outcomes = await Promise.allSettled(edits);
    const winners = outcomes.filter((outcome) => outcome.status === 'fulfilled');
    expect(winners).toHaveLength(1);
    const { costBudget } = winners[0].value;
    for (const { reason } of outcomes.filter((outcome) => outcome.status === 'rejected')) {
      expect(reason).toMatchObject({
        code: 'conflict',
        message: expect.stringContaining(`by op${costBudget}`),
      });
    }
    expect(await call(get, { name: 'main' })).toMatchObject({ costBudget, version: 1 });
    expect((await call(operations.audit.list)).items).toHaveLength(1);
  });

  test('an edit that changes nothing leaves no trace', async () => {
    const { call } = await setUpOperations();
    await call(resume, { name: 'typo' });
    await call(reset, { name: 'typo' });
    await expect(call(get, { name: 'typo' })).rejects.toMatchObject({ code: 'not_found' });
    await call(pause, { name: 'main' });
    expect((await call(pause, { name: 'main' })).version).toBe(1);
    expect((await call(operations.audit.list)).items).toHaveLength(1);
  });

  test('a pattern is listed, paused and edited like a name', async () => {
    const { weir, call, work, hold, counted } = await setUpOperations();
    const job = defineJob('export', { run: hold });
    await work({ jobs: [job], [family]: { 't_:*': { costBudget: 1 } } });
    await call(pause, { name: 't_:*', note: 'migration' });
    await weir.enqueueMany(job, ['t_:a', 't_:a', 't_:a', 't_:b', 'tx:c'], { [hint]: (name) => name });
    await counted({ running: 1, waiting: 4 });
    expect(await call(get, { name: 't_:a' })).toMatchObject({
      paused: true,
      pauseNote: 'migration',
      pattern: 't_:*',
    });
    await expect(call(resume, { name: 't_:a' })).rejects.toThrow('paused by the pattern "t_:*"');

    await call(update, { name: 't_:*', costBudget: 2 });
    await call(resume, { name: 't_:*' });
    await counted({ running: 4, waiting: 1 });
    expect((await call(list, { search: 'T_' })).items).toMatchObject([
      {
        name: 't_:*',
        costBudget: 2,
        defaults: { costBudget: 1 },
        waiting: 1,
        running: 3,
        costInUse: 2,
        pattern: null,
      },
      { name: 't_:a', costBudget: 2, defaults: { costBudget: 2 }, waiting: 1, running: 2, pattern: 't_:*' },
      { name: 't_:b', costBudget: 2, waiting: 0, running: 1 },
    ]);
  });

  test('lists page by name and search in any script', async () => {
    const { weir, call } = await setUpOperations();
    const names = ['100%', 'a"b,{c}', 'b', 'c', 'Équipe', '請求書'];
    await weir.enqueueMany(defineJob('job', { run() {} }), names.toReversed(), { [hint]: (name) => name });
    const first = await call(list, { limit: 4 });
    const second = await call(list, { limit: 2, cursor: first.nextCursor });
    expect([...first.items, ...second.items]).toMatchObject(names.map((name) => ({ name, waiting: 1 })));
    expect(second.nextCursor).toBeNull();
    for (const [search, name] of [
      ['%', '100%'],
      [' équipe ', 'Équipe'],
      ['求', '請求書'],
    ]) {
      expect((await call(list, { search })).items).toMatchObject([{ name }]);
    }
  });

  test('a preview counts the waiting jobs that a budget would leave aside, or says that it estimates', async () => {
    const { weir, call } = await setUpOperations();
    const job = defineJob('call', { [hint]: 'main', costUnits: (cost) => cost, run() {} });
    await weir.enqueueMany(job, [1, 5, 5, 9]);
    await weir.enqueueMany(job, [20, 30], { priority: 1 });
    await weir.enqueueMany(job, [50], { [hint]: 'other' });
    expect(await call(preview, { name: 'main', costBudget: '5' })).toEqual({
      tooCostly: 3,
      estimated: false,
      leastCost: 0,
    });
    expect(await call(preview, { name: 'main', costBudget: 30 })).toEqual({
      tooCostly: 0,
      estimated: false,
      leastCost: 44,
    });

    await weir.enqueueMany(
      job,
      Array.from({ length: 24_000 }, (_, index) => (index % 4 === 0 ? 9 : 1)),
    );
    const { tooCostly, estimated } = await call(preview, { name: 'main', costBudget: 5 });
    expect(estimated).toBe(true);
    expect(Math.abs(tooCostly - 6003)).toBeLessThan(10);
  });
});
