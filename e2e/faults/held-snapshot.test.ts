import postgres from 'postgres';
import { expect, onTestFinished, test } from 'vitest';
import { getDatabase } from '../../lib/database/get.ts';
import { defineJob } from '../../lib/index.ts';
import { setUpAlerts } from '../support/alerts.ts';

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
