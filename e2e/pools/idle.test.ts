import { expect, test } from 'vitest';
import { createApp } from '../support/scripted/app.ts';

test('idle workers stop polling, yet with no NOTIFY they miss no job, even if the supervisor cannot look', async () => {
  const app = await createApp();
  const { sql, weir } = app;
  const notifiers = await sql`
    select pg_get_functiondef(oid) as source from pg_proc
    where pronamespace = 'weir'::regnamespace and prosrc like '%notify weir,%'`;
  expect(notifiers.length).toBeGreaterThan(0);
  for (const { source } of notifiers) await sql.unsafe(source.replaceAll('notify weir,', 'perform'));
  app.work(['--workers', '2']);
  await app.staffed(2);

  // A worker that polls makes an exchange every second, and one that does not, every minute.
  const polling = () => sql`
    select from pg_stat_activity
    where datname = current_database() and pid <> pg_backend_pid() and query like '%weir.exchange(%'
      and query_start > now() - interval '2 seconds'`;
  const quiet = () => expect.poll(async () => (await polling()).length, { timeout: 40_000 }).toBe(0);
  const runs = (id: string) => expect.poll(() => app.runs(id).length).toBe(1);

  await runs(await app.enqueue('job'));
  await weir.queues.pause('default');
  const held = await app.enqueue('job');
  await quiet();
  await weir.queues.resume('default');
  await runs(held);

  await quiet();
  await sql`drop function weir.pool_load`;
  await runs(await app.enqueue('job'));
});
