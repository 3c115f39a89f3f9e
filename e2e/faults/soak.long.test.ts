// Steady load with pruning on: what Weir takes up must level off.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../lib/index.ts';
import { createProject, startWeir } from '../support/command.ts';
import { startOwnServer } from '../support/own-server.ts';

const minutes = Number(process.env.WEIR_SOAK_MINUTES ?? 8);

const config = `
import { defineConfig, defineJob, defineWorkflow } from 'weir-queue';
const job = defineJob('job', {
  concurrencyGroup: ({ n }) => 'tenant:' + (n >> 6),
  tags: ({ n }) => (n % 10 === 0 ? ['tenth'] : []),
  maxAttempts: 2,
  backoff: 100,
  run({ n }, { log }) {
    if (n % 50 === 0) log.info('A line');
    if (n % 20 === 0) throw new Error('Order ' + n + ' was refused');
  },
});
const flow = defineWorkflow('flow', { deadline: '1h' })
  .step('plan', { run: () => ({ items: [1, 2, 3] }) })
  .forEach('each', { items: ({ items }) => items, into: 'results', run: (item) => item });
export default defineConfig({
  jobs: [job],
  workflows: [flow],
  groups: { 'tenant:*': { costBudget: 4 } },
  pools: { default: { minWorkers: 2, maxWorkers: 2 } },
  retention: { completed: '10s', failed: '10s' },
});`;

test('tables, indexes, the work of a claim and memory level off', {
  timeout: (minutes + 3) * 60_000,
}, async () => {
  const server = await startOwnServer();
  const { sql, url } = server;
  const weir = createClient({ databaseUrl: url });
  onTestFinished(async () => {
    await weir.close();
    await server.drop();
  });
  // Time is compressed: autovacuum comes by as much more often as history is shorter.
  await sql`alter system set autovacuum_naptime = '10s'`;
  await sql`select pg_reload_conf()`;
  startWeir(createProject({ 'weir.config.js': config }), ['work'], { DATABASE_URL: url });

  let sent = 0;
  async function sample() {
    // The charts' rollups are kept for 30 days, and so are still filling.
    const [{ tables, indexes, pages }] = await sql`
      select sum(pg_table_size(relid))::float8 as tables, sum(pg_indexes_size(relid))::float8 as indexes,
        sum(heap_blks_hit + heap_blks_read + coalesce(idx_blks_hit + idx_blks_read, 0))
          filter (where relname in ('ready', 'lanes', 'arrivals', 'leases', 'delayed'))::float8 as pages
      from pg_statio_user_tables where schemaname = 'weir' and relname !~ 'rollups|gauges'`;
    const resident = (pid: number) =>
      Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmRSS:\s*(\d+)/)![1]);
    const workers = await sql`select pid from weir.live_workers`;
    return { tables, indexes, pages, sent, memory: Math.max(...workers.map(({ pid }) => resident(pid))) };
  }

  const samples = [];
  const startedAt = performance.now();
  for (let second = 0; second < minutes * 60; second++) {
    const inputs = (count: number) => Array.from({ length: count }, () => ({ n: ++sent }));
    await Promise.all([
      weir.enqueueMany('job', inputs(300), { idempotencyKey: (input) => (input as { n: number }).n }),
      weir.enqueueBatch('job', inputs(100), { delay: 500 }),
      ...inputs(10).map((input) => weir.workflows.start('flow', input)),
    ]);
    await sleep(Math.max(0, startedAt + (second + 1) * 1000 - performance.now()));
    if (second % 10 === 9) samples.push(await sample());
  }

  const quarter = samples.length / 4;
  const [second, last] = [samples.slice(quarter, 2 * quarter), samples.slice(3 * quarter)].map((some) => {
    const most = (key: 'tables' | 'indexes' | 'memory') => Math.max(...some.map((one) => one[key]));
    const [from, to] = [some[0]!, some.at(-1)!];
    return {
      tables: most('tables'),
      indexes: most('indexes'),
      memory: most('memory'),
      pagesPerJob: (to.pages - from.pages) / (to.sent - from.sent),
    };
  });
  console.log({ jobs: sent, second, last });
  // Anything that grew with the jobs would have doubled.
  for (const key of ['tables', 'indexes', 'memory', 'pagesPerJob'] as const) {
    expect(last![key], key).toBeLessThan(second![key] * 1.25);
  }
  expect((await sql`select from weir.ready`).length).toBeLessThan(2000);
});
