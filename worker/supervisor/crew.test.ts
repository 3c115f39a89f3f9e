import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createProject } from '../../e2e/support/command.ts';
import { createTestDatabase } from '../../e2e/support/database.ts';
import { Crew } from './crew.ts';

test('a worker that dies young is replaced though the return of its jobs goes unanswered', async () => {
  const { url, drop } = await createTestDatabase();
  onTestFinished(drop);
  const project = createProject({
    'weir.config.mjs': `import { defineConfig } from 'weir-queue'; export default defineConfig({ jobs: [] });`,
  });
  const released = Promise.withResolvers<number>();
  const assignment = {
    configPath: join(project, 'weir.config.mjs'),
    databaseUrl: url,
    pool: 'main',
    poolHostId: randomUUID(),
    queues: ['*'],
    concurrency: 1,
    leaseMs: 60_000,
    limits: { memoryLimitBytes: 2 ** 30, idleGraceMs: 60_000, endsAt: null },
  };
  const crew = new Crew(assignment, () => released.promise);
  onTestFinished(() => {
    released.resolve(0);
    return crew.stop(0);
  });

  crew.resize(1);
  await expect.poll(() => crew.started).toHaveLength(1);
  const { pid } = crew.started[0]!;
  process.kill(pid!, 'SIGKILL');
  await expect.poll(() => crew.active.map((worker) => worker.pid === pid)).toEqual([false]);
});
