import { expect, test } from 'vitest';
import { operations } from '../lib/operations/index.ts';
import { perform } from '../lib/operations/operation.ts';
import type { PoolHistory, PoolPreview } from '../lib/pools/types.ts';
import { runWeir } from './support/command.ts';
import { createApp, type Settings } from './support/scripted/app.ts';

async function setUp(settings: Settings) {
  const app = await createApp({ systemMemory: false, ...settings });
  const caller = { sql: app.sql, actor: { name: 'test', role: 'viewer' as const } };
  return {
    ...app,
    cli: (line: string) => runWeir(app.folder, line.split(' '), { DATABASE_URL: app.url }),
    pool: () => app.weir.pools.get('main').catch(() => null),
    preview: (bounds: object): Promise<PoolPreview> =>
      perform(operations.pools.preview, caller, { name: 'main', ...bounds }),
    history: (): Promise<PoolHistory> => perform(operations.pools.history, caller, { name: 'main' }),
  };
}

const prints = (pattern: RegExp, code = 0) => ({ code, output: expect.stringMatching(pattern) });

test('weir pools shows, resizes, restarts and resets a running pool', async () => {
  const { cli, work, staffed, workers, history } = await setUp({
    pools: { main: { maxWorkers: 1, concurrency: 3 } },
  });
  expect(await cli('pools list')).toEqual(prints(/^No pools/));
  work();
  await staffed(1);
  await expect.poll(() => cli('pools list')).toEqual(prints(/main +1 +1 +1 to 1 +0 \/ 3 +log +- +\*/));

  expect(await cli('pools update main --min-workers 2')).toEqual(
    prints(/minWorkers must be at most maxWorkers/, 1),
  );
  expect(await cli('pools get mian')).toEqual(prints(/no pool named "mian"/, 3));
  expect(await cli('pools update main --min-workers 2 --max-workers 2 --strategy even --until 1h')).toEqual(
    prints(
      /Max workers +2 \(override; default 1\)\nStrategy +even \(override; default log\).*Override until/s,
    ),
  );
  const before = (await staffed(2)).map(({ id }) => id);
  expect(await cli('status')).toEqual(prints(/POOL .*\nmain +1 +2 +2 to 2 +0 \/ 6 +even/));

  expect(await cli('pools restart main')).toEqual(prints(/rolling restart/));
  await expect
    .poll(async () => (await workers()).map(({ id }) => before.includes(id)))
    .toEqual([false, false]);
  expect(await cli('pools get main')).toEqual(prints(/2 → 2 +Replacing.*1 → 2 .*0 → 1 /s));

  expect(JSON.parse((await cli('pools reset main --json')).output)).toMatchObject({
    maxWorkers: 1,
    version: 2,
  });
  await staffed(1);
  await expect.poll(async () => (await history()).points.at(-1)).toMatchObject({ workers: 1, maxWorkers: 1 });
  expect((await history()).points).toContainEqual(expect.objectContaining({ workers: 2, minWorkers: 2 }));
});

test('a preview is what the supervisor then does, and a job behind it is told why it waits', async () => {
  const app = await setUp({ queues: { idle: {} }, pools: { main: { maxWorkers: 1, concurrency: 4 } } });
  const last = (await app.enqueueMany('job', 400, 'until never', { queue: 'big' })).at(-1)!;
  await app.enqueueMany('job', 30, 'until never', { queue: 'small' });
  app.work();
  await expect
    .poll(() => app.weir.jobs.explain(last))
    .toMatchObject({
      reason: 'pool_full',
      message: expect.stringMatching(/3 are busy and 1 is kept free.*at its maximum of 1 worker/),
      atMaximum: true,
      blocker: { scope: 'pool', name: 'main' },
    });

  await expect.poll(app.pool).toMatchObject({ hosts: [{ limitedBy: 'maximum' }] });
  const preview = await app.preview({ maxWorkers: 3 });
  expect(preview).toMatchObject({ workers: 3, slots: 12 });
  expect(preview.shares.size).not.toEqual(preview.shares.log);
  for (const strategy of ['size', 'log', 'priority'] as const) {
    await app.weir.pools.update('main', { maxWorkers: 3, strategy });
    await expect.poll(app.pool).toMatchObject({ slots: { total: 12 }, shares: preview.shares[strategy] });
  }
});

test('a job that declares more memory than a worker may have is flagged', async () => {
  const app = await setUp({
    jobs: { job: { memory: '2GB' } },
    pools: { main: { maxWorkers: 1, memoryLimit: '512MB' } },
  });
  const id = await app.enqueue('job');
  app.work();
  await expect
    .poll(() => app.weir.jobs.explain(id))
    .toMatchObject({ reason: 'memory', deferral: { cause: 'never_fits' } });
  expect(await app.cli('status --check')).toEqual(
    prints(/! The job "job" fits in no worker\. It declares 2 GB of memory and no worker has room/, 2),
  );
});
