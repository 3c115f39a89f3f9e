import { expect, test } from 'vitest';
import { connect } from '../../lib/db/connect.ts';
import { migrate } from '../../lib/db/migrate.ts';
import { Clock, searchPath } from '../../worker/testing/clock.ts';
import { runWeir } from '../support/command.ts';
import { createTestDatabase } from '../support/database.ts';
import { createApp } from '../support/scripted/app.ts';

const timezone = 'America/New_York';
const schedules = {
  skipped: { cron: '30 2 * * *', timezone, job: 'job', input: '', overlap: 'allow' as const },
  repeated: { cron: '30 1 * * *', timezone, job: 'job', input: '', overlap: 'allow' as const },
};

/** An application whose database has a clock that the test sets. The hosts' own clocks stay years behind it. */
async function setUp(start: string) {
  const empty = await createTestDatabase({ migrated: false });
  await empty.sql.unsafe(
    `alter database ${new URL(empty.url).pathname.slice(1)} set search_path = ${searchPath}`,
  );
  await empty.sql.end();
  const sql = connect(empty.url);
  const clock = await Clock.install(sql);
  await migrate(sql);
  await clock.spareLeases();
  const app = await createApp(
    { schedules },
    { url: empty.url, sql, drop: () => sql.end({ timeout: 1 }).then(empty.drop) },
  );
  const setClock = async (to: string | number) => clock.advance(+new Date(to) - +(await clock.now()));
  await setClock(start);
  const settled = () =>
    expect
      .poll(async () => (await sql`select from weir.schedules where next_at > now()`).count, {
        timeout: 40_000,
      })
      .toBe(2);
  return {
    app,
    setClock,
    settled,
    /** Moves the clock on by half hours, each a second past the mark. */
    async live(until: string) {
      for (let at = +new Date(start); at <= +new Date(until); at += 1_800_000) {
        await setClock(at + 1000);
        await sql`notify weir, 'schedules'`;
        await settled();
      }
    },
    async history(name: string) {
      const local = (at: Date) =>
        at.toLocaleString('sv', { timeZone: timezone, timeZoneName: 'shortOffset' }).slice(5);
      const { items } = await app.weir.schedules.history(name);
      return items
        .reverse()
        .map(({ scheduledFor, missed }) => `${local(scheduledFor).replace('−', '-')}, missed ${missed}`);
    },
  };
}

test.each([
  {
    change: 'forward',
    from: '2031-03-08T05:00Z',
    until: '2031-03-10T09:00Z',
    skipped: ['03-08 02:30:00 GMT-5', '03-09 03:00:00 GMT-4', '03-10 02:30:00 GMT-4'],
    repeated: ['03-08 01:30:00 GMT-5', '03-09 01:30:00 GMT-5', '03-10 01:30:00 GMT-4'],
  },
  {
    change: 'back',
    from: '2031-11-01T05:00Z',
    until: '2031-11-03T09:00Z',
    skipped: ['11-01 02:30:00 GMT-4', '11-02 02:30:00 GMT-5', '11-03 02:30:00 GMT-5'],
    repeated: ['11-01 01:30:00 GMT-4', '11-02 01:30:00 GMT-4', '11-03 01:30:00 GMT-5'],
  },
])(
  'as New York’s clocks go $change, 02:30 and 01:30 run once on each day',
  async ({ from, until, ...expected }) => {
    const { app, live, history } = await setUp(from);
    app.work(['--workers', '1']);
    app.work(['--workers', '1']);
    await app.staffed(2);
    await live(until);
    for (const name of ['skipped', 'repeated'] as const) {
      expect(await history(name)).toEqual(expected[name].map((tick) => `${tick}, missed 0`));
    }
    expect(await app.drained()).toEqual({ completed: 6 });
    expect(app.runs()).toHaveLength(6);
  },
);

test('with every supervisor down across three ticks, --once makes one catch-up run and shows what was missed', async () => {
  const { app, setClock, settled, history } = await setUp('2031-06-01T12:00Z');
  const cli = (line: string) => runWeir(app.folder, line.split(' '), { DATABASE_URL: app.url });
  const host = app.work(['--workers', '1']);
  await settled();
  host.signalAll('SIGTERM');
  await host.exited;

  await setClock('2031-06-04T12:00Z');
  expect((await cli('schedules list')).output).toMatch(
    /skipped +At 02:30, every day +America\/New_York +job +overdue/,
  );
  const hosts = [app.work(['--once']), app.work(['--once'])];
  expect(await Promise.all(hosts.map(({ exited }) => exited))).toEqual([0, 0]);
  expect(await history('skipped')).toEqual(['06-04 02:30:00 GMT-4, missed 3']);
  expect(app.runs()).toHaveLength(2);
  expect((await cli('schedules history skipped')).output).toMatch(
    /2031-06-04T06:30:00Z +job \d+ +completed +catch-up for 3 missed since 2031-06-02T06:30:00Z/,
  );
});
