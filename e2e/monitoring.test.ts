import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../lib/index.ts';
import { packageRoot } from '../lib/package.ts';
import { freePort } from '../lib/ports.ts';
import { createProject, runWeir, startWeir } from './support/command.ts';
import { startOwnServer } from './support/own-server.ts';

// The exporter waits an hour between batches, so a span in the file was flushed as its worker ended.
const config = `
  import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
  import { createRequire } from 'node:module';
  import { setTimeout as sleep } from 'node:timers/promises';
  import { defineConfig, defineJob } from 'weir-queue';

  const load = createRequire(${JSON.stringify(join(packageRoot, 'package.json'))});
  const sdk = load('@opentelemetry/sdk-trace');
  const exporter = {
    export: (spans, done) => done({ code: 0, _: appendFileSync('spans', spans.map((span) => span.name).join()) }),
    shutdown: async () => {},
  };
  const processor = new sdk.BatchSpanProcessor({ exporter, scheduledDelayMillis: 3_600_000 });
  load('@opentelemetry/api').trace.setGlobalTracerProvider(new sdk.TracerProvider({ spanProcessors: [processor] }));

  const held = defineJob('held', {
    async run() {
      writeFileSync('started', '');
      while (!existsSync('released')) await sleep(20);
    },
  });
  export default defineConfig({ jobs: [held], pools: { main: { maxWorkers: 1 } }, lease: '60s' });`;

test('weir work is ready only while it can take jobs, is live throughout, and flushes its spans', async () => {
  const server = await startOwnServer();
  onTestFinished(() => server.drop());
  const project = createProject({ 'weir.config.mjs': config });
  const port = await freePort();
  const args = ['work', '--health-port', String(port), '--health-host', '127.0.0.1'];
  const env = { DATABASE_URL: server.url };
  const work = startWeir(project, args, env);
  const probe = (path: string) =>
    fetch(`http://127.0.0.1:${port}${path}`).then(
      async (response) => `${response.status} ${await response.text()}`.trim(),
      () => 'closed',
    );
  const becomes = (ready: string) =>
    expect
      .poll(() => Promise.all(['/healthz', '/readyz'].map(probe)), { timeout: 20_000 })
      .toEqual(['200 ok', ready]);

  await becomes('200 ok');
  expect(await probe('/metrics')).toBe('404');
  expect(await runWeir(project, args, env)).toMatchObject({
    code: 1,
    output: expect.stringContaining('--health-port'),
  });
  await server.stop();
  await becomes('503');
  await server.start();
  await becomes('200 ok');

  const weir = createClient({ databaseUrl: server.url });
  await weir.enqueue('held', {}).finally(() => weir.close());
  await expect.poll(() => existsSync(join(project, 'started')), { timeout: 20_000 }).toBe(true);
  process.kill(work.pid, 'SIGTERM');
  await becomes('503');
  writeFileSync(join(project, 'released'), '');
  expect(await work.exited).toBe(0);
  expect(readFileSync(join(project, 'spans'), 'utf8')).toBe('process held');
});
