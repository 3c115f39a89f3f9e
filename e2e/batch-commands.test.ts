import { expect, test } from 'vitest';
import { runWeir } from './support/command.ts';
import { createApp } from './support/scripted/app.ts';

test('a batch is enqueued, drained with its completion job, inspected and retried from the command line', async () => {
  const app = await createApp({ jobs: { job: {} } });
  const weir = (...args: string[]) => runWeir(app.folder, ['batches', ...args], { DATABASE_URL: app.url });
  const enqueue = [
    'enqueue',
    'job',
    '["", "refuse no"]',
    '--name',
    'May',
    '--idempotency-key',
    'may',
    '--on-finish',
    'job',
  ];
  expect(await weir(...enqueue)).toEqual({ code: 0, output: '1\n' });
  expect((await weir(...enqueue)).output).toContain('Batch 1 has that key');

  expect(await app.work(['--once']).exited).toBe(0);
  const [completion] = (await app.weir.batches.get('1'))!.completionJobs;
  expect(app.runs(completion!.jobId!)).not.toEqual([]);

  expect((await weir('list', '--status', 'failed')).output).toMatch(/1 +failed +May +job +100% +2 +1 /);
  expect((await weir('jobs', '1', '--state', 'failed')).output).toMatch(/^ID.*\n.* failed .* no\n$/);
  expect(await weir('cancel', '1')).toEqual({ code: 4, output: expect.stringContaining('has finished') });
  expect(JSON.parse((await weir('retry', '1', '--json')).output)).toMatchObject({
    status: 'running',
    pending: 1,
  });
});
