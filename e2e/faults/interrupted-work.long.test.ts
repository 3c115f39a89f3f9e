// Postgres goes away while a rescue, a prune or a workflow's transition has written some of its rows.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startWeir } from '../support/command.ts';
import { startOwnServer } from '../support/own-server.ts';
import { createApp } from '../support/scripted/app.ts';

const patiently = { timeout: 90_000, interval: 100 };

/** Makes the first statement that does this to a table wait there, uncommitted, until the server's next start. */
async function setTrap({ sql }: Server, event: string, condition = 'true') {
  const [{ started }] = await sql`select pg_postmaster_start_time()::text as started`;
  await sql.unsafe(`
    create function trap() returns trigger language plpgsql as $$ begin
      if pg_postmaster_start_time() = '${started}' then perform pg_sleep(3600); end if;
      return null;
    end $$;
    create trigger trap after ${event} for each row when (${condition}) execute function trap()`);
}

type Server = Awaited<ReturnType<typeof startOwnServer>>;

describe.for(['stop', 'kill'] as const)('after a %s of Postgres', (end) => {
  async function restartDuring(server: Server, call: string) {
    const trapped = () => server.sql`
      select from pg_stat_activity where wait_event = 'PgSleep' and query like ${`%${call}%`}`;
    await expect.poll(trapped, patiently).not.toHaveLength(0);
    await server[end]();
    await server.start();
  }

  test('a later pass finishes a rescue, and each job is put back once', async () => {
    const server = await startOwnServer();
    const app = await createApp({ lease: '3s', jobs: { job: { maxAttempts: 1 } } }, server);
    const ids = await app.enqueueMany('job', 8, ['until never', '']);
    const lost = app.work(['--workers', '1']);
    await expect.poll(() => app.running().length, patiently).toBe(8);
    lost.signalAll('SIGKILL');
    await setTrap(server, 'insert on weir.attempts');
    app.work(['--workers', '1'], { settings: { lease: '30s' } });
    await restartDuring(server, 'rescue_worker');

    expect(await app.drained()).toEqual({ completed: 8 });
    for (const id of ids) {
      expect(app.runs(id)).toHaveLength(2);
      expect((await app.reaches(id, 'completed')).outcomes).toEqual(['crashed', 'completed']);
    }
  });

  test('a later pass finishes a prune, which takes only what is past its retention', async () => {
    const server = await startOwnServer();
    const settings = { lease: '1m', retention: { completed: '1s' }, jobs: { job: { maxAttempts: 1 } } };
    const app = await createApp(settings, server);
    await setTrap(server, 'delete on weir.jobs');
    await app.enqueueMany('job', 6000);
    const kept = await app.enqueueMany('job', 5, 'fail oops');
    kept.push(await app.enqueue('job', '', { delay: '1h' }));
    app.work(['--workers', '1']);
    await restartDuring(server, 'prune_jobs');

    const left = async () =>
      (await app.sql`select id from weir.jobs order by id limit 7`).map(({ id }) => id);
    await expect.poll(left, patiently).toEqual(kept);
    expect(await app.sql`select from weir.finished`).toHaveLength(5);
    const counts =
      await app.sql`select state, sum(jobs)::int from weir.counts group by 1 having sum(jobs) <> 0`;
    expect(Object.fromEntries(counts.map(({ state, sum }) => [state, sum]))).toMatchObject({ failed: 5 });
    expect(counts.map(({ state }) => state)).not.toContain('completed');
    expect(app.runs()).toHaveLength(6005);
  });

  test('a transition is made once, and its run goes on', async () => {
    const server = await startOwnServer();
    const { weir, sql, folder } = await createApp({}, server);
    await setTrap(server, 'insert on weir.transitions', "new.step = 'kids'");
    for (let n = 0; n < 20; n++)
      await weir.workflows.signal((await weir.workflows.start('flow', {})).id, 'go', n);
    const config = join(import.meta.dirname, '../support/killed-runs/weir.config.js');
    startWeir(folder, ['work', '--config', config], { DATABASE_URL: server.url });
    await restartDuring(server, 'weir.exchange');

    await expect.poll(() => sql`select from weir.runs where finished_at is null`, patiently).toHaveLength(0);
    const outcomes = await sql`
      select name, status, count(*)::int as runs, case when name = 'flow' then state ->> 'trail' end as trail,
        (select string_agg(step, ' ' order by seq) from weir.transitions where run_id = run.id) as steps
      from weir.runs run group by 1, 2, 4, 5 order by 1`;
    expect([...outcomes]).toEqual([
      { name: 'child', status: 'completed', runs: 40, trail: null, steps: 'work' },
      {
        name: 'flow',
        status: 'completed',
        runs: 20,
        trail: 'aasz',
        steps: 'a each again a each kids spawn go nap z',
      },
    ]);
  });
});
