import { expect, onTestFinished, test } from 'vitest';
import { createTestDatabase } from '../e2e/support/database.ts';
import { put } from '../e2e/support/hand-worker.ts';
import { defineConfig, defineJob } from '../lib/index.ts';
import { startWorker } from './index.ts';

test('with no process to give it, a suspect runs beside a long job and keeps no slot idle', async () => {
  const { sql, url, drop } = await createTestDatabase();
  const started: string[] = [];
  const { promise: longJob, resolve: endLongJob } = Promise.withResolvers<void>();
  const job = defineJob('job', {
    async run(label: string) {
      started.push(label);
      if (label === 'long') await longJob;
    },
  });
  const worker = await startWorker(defineConfig({ jobs: [job], lease: '3s' }), { databaseUrl: url });
  onTestFinished(async () => {
    endLongJob();
    await worker.stop();
    await drop();
  });

  await put(sql, 'long');
  await expect.poll(() => started).toEqual(['long']);
  const [suspect] = await put(sql, 'suspect', { delayMs: 3_600_000 });
  await sql`update weir.jobs set crashes = 2 where id = ${suspect}`;
  await sql`select weir.retry_jobs(${[suspect]})`;
  await expect.poll(() => sql`select from weir.held`).toHaveLength(2);
  await put(sql, 'unrelated');
  await expect.poll(() => started).toEqual(['long', 'suspect', 'unrelated']);
});
