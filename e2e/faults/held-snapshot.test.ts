import postgres from 'postgres';
import { expect, onTestFinished, test } from 'vitest';
import { getDatabase } from '../../lib/database/get.ts';
import { connect } from '../../lib/db/connect.ts';
import { defineJob } from '../../lib/index.ts';
import { setUpAlerts } from '../support/alerts.ts';
import { handWorker, put } from '../support/hand-worker.ts';

test('work goes on under a held snapshot, its holder is named, and the dead rows go once it ends', async () => {
  const { url, sql, weir, work, call, counted, pass, passAfter, open, titles } = await setUpAlerts({
    thresholds: { old_transaction: '1s' },
  });
  const job = defineJob('job', { run() {} });
  await work({ jobs: [job] });
  const holder = postgres(url, { max: 1, connection: { application_name: 'bi-export' } });
  onTestFinished(() => holder.end({ timeout: 0 }));
  await holder`begin isolation level repeatable read`;
  const [{ pid }] = await holder`select pg_backend_pid() as pid`;

  await weir.enqueueMany(job, Array(5000).fill(null));
  await counted({ completed: 5000 });
  const aboutHolder = async () => {
    await pass();
    return (await open()).find(({ subject }) => subject === 'bi-export');
  };
  await expect.poll(aboutHolder).toMatchObject({
    title: expect.stringContaining(`Session ${pid} (bi-export`),
    text: expect.stringContaining(`pg_terminate_backend(${pid})`),
    told: ['webhook'],
  });
  expect((await call(getDatabase)).transactions[0]).toMatchObject({
    id: String(pid),
    application: 'bi-export',
    old: true,
  });

  const pagesOfTickets = async () => {
    await sql`vacuum (truncate) weir.ready`;
    return (await sql`select pg_relation_size('weir.ready')::int / 8192 as pages`)[0].pages;
  };
  expect(await pagesOfTickets()).toBeGreaterThan(10);
  await holder`commit`;
  await passAfter('20 seconds');
  expect(await aboutHolder()).toBeUndefined();
  expect(titles().join()).toContain(`Resolved: Session ${pid}`);
  await expect.poll(pagesOfTickets, { timeout: 40_000 }).toBe(0);
});

test('a claim reads more under a held snapshot, and as little as before once that has ended', async () => {
  const { url, sql, work } = await setUpAlerts();
  // This worker only does the maintenance.
  await work({ jobs: [defineJob('elsewhere', { run() {} })] }, { queues: ['elsewhere'] });
  const own = connect(url, { maxConnections: 1 });
  const holder = postgres(url, { max: 1 });
  onTestFinished(async () => void (await Promise.all([own.end(), holder.end({ timeout: 0 })])));

  // A session's counts of pages stand still only inside a transaction, so they are read in that of the exchange.
  let pages = 0;
  const pagesSoFar = () => own`
    select sum(pg_stat_get_xact_blocks_fetched(oid))::int as read from pg_class where relnamespace = 'weir'::regnamespace`;
  const batch = own.batch;
  own.batch = async ([isolation, statement]) => {
    const [, [before], rows, [after]] = await batch([isolation, pagesSoFar(), statement, pagesSoFar()]);
    pages += after.read - before.read;
    return [[], rows];
  };
  const worker = await handWorker(own);
  async function pagesForEachJob(jobs: number) {
    await put(sql, Array(jobs).fill('job'));
    pages = 0;
    let running = await worker.take(1);
    while (running.length > 0) running = await worker.take(1, running);
    return pages / jobs;
  }

  await pagesForEachJob(20);
  const usual = await pagesForEachJob(20);
  await holder`begin isolation level repeatable read`;
  await holder`select`;
  await pagesForEachJob(600);
  expect(await pagesForEachJob(20)).toBeGreaterThan(1.5 * usual);
  await holder`commit`;
  await expect.poll(() => pagesForEachJob(20), { timeout: 40_000, interval: 500 }).toBeLessThan(1.15 * usual);
});
