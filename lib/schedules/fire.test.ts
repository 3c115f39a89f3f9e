import { expect, test } from 'vitest';
import { z } from 'zod';
import { setUpOperations } from '../../e2e/support/operations.ts';
import { type ConfigOptions, defineConfig } from '../config/define.ts';
import { defineJob } from '../jobs/define.ts';
import { registerWorker, retireWorker } from '../workers/leases.ts';
import { adoptRelease, storeRelease } from '../workers/releases.ts';
import { defineWorkflow } from '../workflows/define.ts';
import { fireSchedules } from './fire.ts';
import { pruneSchedules } from './maintenance.ts';

const job = defineJob('report', { input: z.object({ day: z.string() }), costUnits: 7, run() {} });
const workflow = defineWorkflow('close', {}).sleep('rest', '1h');
const newYear = { cron: '0 0 1 1 *', job, input: { day: 'any' } };

/** Releases whose passes the test makes itself, and whose jobs nobody runs. */
async function setUp() {
  const rig = await setUpOperations();
  const { sql, weir } = rig;
  return {
    ...rig,
    async deploy(schedules: ConfigOptions['schedules']) {
      const config = defineConfig({ jobs: [job], workflows: [workflow], schedules });
      const releaseId = await storeRelease(sql, config);
      const profile = { pool: 'test', releaseId, concurrency: 1, queues: ['*'], handlers: [] };
      const { workerId } = await registerWorker(sql, profile, 600_000);
      await adoptRelease(sql);
      const pass = () => fireSchedules({ sql, weir, schedules: config.schedules, releaseId });
      await pass();
      return { pass, stop: () => retireWorker(sql, workerId).then(() => adoptRelease(sql)) };
    },
    /** Puts the cursors back, as if the ticks since then had passed. */
    owe: (since: Date) => sql`update weir.schedules set next_at = ${since}, since = '2000-01-01'`,
    /** Makes the ticks so far a century older, so that the same one can come again. */
    age: () => sql`update weir.schedule_ticks set scheduled_for = scheduled_for - interval '100 years'`,
    history: async (name = 'yearly') => (await weir.schedules.history(name)).items,
    jobs: async () => (await sql`select from weir.jobs`).count,
  };
}

const yearsAgo = (years: number) => new Date(Date.UTC(new Date().getUTCFullYear() - years, 0, 1));

test('of many workers that race, one calls the input function and makes the one catch-up run', async () => {
  const { weir, deploy, owe, history, jobs } = await setUp();
  const asked: Date[] = [];
  const input = async ({ scheduledFor }: { scheduledFor: Date }) => ({
    day: `call ${asked.push(scheduledFor)}`,
  });
  const { pass } = await deploy({ yearly: { ...newYear, input } });
  expect(await history()).toEqual([]);
  expect(await pass()).toBeCloseTo(+yearsAgo(-1) - Date.now(), -4);

  await owe(yearsAgo(2));
  expect(await weir.schedules.get('yearly')).toMatchObject({ overdueSince: yearsAgo(2) });
  await Promise.all(Array.from({ length: 8 }, pass));
  const [tick, ...others] = await history();
  expect(others).toEqual([]);
  expect(tick).toMatchObject({ outcome: 'fired', state: 'waiting', missed: 3, firstMissedAt: yearsAgo(2) });
  expect(asked).toEqual([yearsAgo(0)]);
  expect(await weir.jobs.get(tick!.jobId!)).toMatchObject({ input: { day: 'call 1' }, costUnits: 7 });
  expect(await weir.schedules.get('yearly')).toMatchObject({ overdueSince: null, lastTick: tick });

  // The cursor is not all that guards a tick.
  await weir.jobs.cancel(tick!.jobId!);
  await owe(yearsAgo(0));
  expect(await pass()).toBeGreaterThan(0);
  expect(await jobs()).toBe(1);
});

test.each([
  ['job', { job, input: { day: 'any' } }],
  ['workflow', { workflow }],
] as const)(
  'a tick is skipped while the last %s is unfinished, unless overlap is allowed',
  async (kind, target) => {
    const { weir, deploy, owe, age, history } = await setUp();
    const schedule = { cron: '0 0 1 1 *', ...target };
    const { pass } = await deploy({ yearly: schedule, eager: { ...schedule, overlap: 'allow' } });
    const tick = async () => {
      await age();
      await owe(yearsAgo(0));
      await pass();
      return [(await history())[0]!.outcome, (await history('eager'))[0]!.outcome];
    };
    expect(await tick()).toEqual(['fired', 'fired']);
    const [{ jobId, runId }] = await history();
    expect(await tick()).toEqual(['skipped', 'fired']);
    if (kind === 'job') await weir.jobs.cancel(jobId!);
    else await weir.workflows.cancel(runId!);
    await expect.poll(async () => (await history()).at(-1)!.state).toBe('cancelled');
    expect(await tick()).toEqual(['fired', 'fired']);
  },
);

test('an input that throws or is refused is on record, and holds up no other schedule', async () => {
  const { deploy, owe, history, jobs } = await setUp();
  const { pass } = await deploy({
    throws: { ...newYear, input: () => Promise.reject(new Error('no\0bucket')) },
    refused: { ...newYear, input: () => ({ day: 3 }) as never },
    yearly: newYear,
  });
  await owe(yearsAgo(0));
  await pass();
  await pass();
  expect(await history('throws')).toMatchObject([
    { outcome: 'failed', error: expect.stringMatching(/no.*bucket/) },
  ]);
  expect(await history('refused')).toMatchObject([
    { outcome: 'failed', error: expect.stringContaining('day') },
  ]);
  expect(await jobs()).toBe(1);
});

test('a worker that died while firing is waited for only so long', async () => {
  const { sql, deploy, owe, jobs } = await setUp();
  const { pass } = await deploy({ yearly: newYear });
  await owe(yearsAgo(0));
  await sql`update weir.schedules set firing_until = now() + interval '15 seconds'`;
  expect(await pass()).toBeCloseTo(15_000, -4);
  expect(await jobs()).toBe(0);
  await sql`update weir.schedules set firing_until = now()`;
  await pass();
  expect(await jobs()).toBe(1);
});

test('ticks that pass during a pause are not made up for, and both changes are audited', async () => {
  const { sql, weir, deploy, owe, history } = await setUp();
  const { pass } = await deploy({ yearly: newYear });
  expect(await weir.schedules.pause('yearly', { note: 'audit' })).toMatchObject({
    paused: true,
    nextRuns: [],
  });
  await owe(yearsAgo(0));
  await pass();
  await owe(yearsAgo(0));
  expect(await weir.schedules.resume('yearly')).toMatchObject({
    paused: false,
    pauseNote: null,
    overdueSince: null,
  });
  await weir.schedules.resume('yearly');
  await pass();
  expect(await history()).toEqual([]);
  expect((await sql`select summary from weir.audit order by id`).map(({ summary }) => summary)).toEqual([
    'yearly paused',
    'yearly resumed',
  ]);
  await expect(weir.schedules.pause('yaerly')).rejects.toMatchObject({ code: 'not_found' });
});

test('a pause that lands while the input is being made stops the tick', async () => {
  const { weir, deploy, owe, jobs } = await setUp();
  const input = () => weir.schedules.pause('yearly').then(() => ({ day: 'late' }));
  const { pass } = await deploy({ yearly: { ...newYear, input } });
  await owe(yearsAgo(0));
  await pass();
  expect(await jobs()).toBe(0);
});

test('runs that are asked for with no worker become one, which a pause does not stop', async () => {
  const { weir, deploy, history } = await setUp();
  const { pass, stop } = await deploy({ yearly: newYear });
  await stop();
  await weir.schedules.pause('yearly');
  const asked = await Promise.all([weir.schedules.run('yearly'), weir.schedules.run('yearly')]);
  expect(asked).toMatchObject([{ outcome: 'requested' }, { id: asked[0].id }]);
  await pass();
  expect(await history()).toMatchObject([{ outcome: 'fired', requestedBy: 'client', missed: 0 }]);
});

test('only the newest live release fires, and a rollback brings a schedule back without its gap', async () => {
  const { weir, deploy, owe, history } = await setUp();
  const old = await deploy({ yearly: newYear, dropped: newYear });
  await weir.schedules.pause('dropped');
  const fresh = await deploy({ yearly: { ...newYear, input: { day: 'new' } } });
  expect((await weir.schedules.list()).items).toMatchObject([{ name: 'yearly' }]);

  await owe(yearsAgo(0));
  expect(await old.pass()).toBeNull();
  expect(await history()).toEqual([]);
  await fresh.pass();
  expect(await weir.jobs.get((await history())[0]!.jobId!)).toMatchObject({ input: { day: 'new' } });

  await fresh.stop();
  expect(await weir.schedules.get('dropped')).toMatchObject({ paused: true });
  await weir.schedules.resume('dropped');
  await old.pass();
  expect(await history('dropped')).toEqual([]);
});

test('a changed cron owes none of its past, but a tick that the old one owed is run', async () => {
  const { weir, deploy, owe, history } = await setUp();
  await deploy({ yearly: newYear });
  await deploy({ yearly: { ...newYear, cron: '0 0 1 7 *', timezone: 'Asia/Tokyo' } });
  expect(await history()).toEqual([]);
  expect((await weir.schedules.get('yearly')).nextRuns[0]!.toISOString()).toMatch(/06-30T15:00/);

  await owe(yearsAgo(1));
  await deploy({ yearly: { ...newYear, cron: '0 0 1 3 *' } });
  expect(await history()).toMatchObject([{ scheduledFor: yearsAgo(1), missed: 1, outcome: 'fired' }]);
});

test('the history is cut to 500 ticks, but keeps one whose job is unfinished', async () => {
  const { sql, deploy, owe } = await setUp();
  const { pass } = await deploy({ yearly: newYear });
  await owe(yearsAgo(0));
  await pass();
  await sql`
    insert into weir.schedule_ticks (schedule, scheduled_for, outcome)
    select 'yearly', to_timestamp(n), 'skipped' from generate_series(1, 600) n`;
  await pruneSchedules(sql);
  expect(await sql`select outcome, count(*)::int from weir.schedule_ticks group by 1 order by 1`).toEqual([
    { outcome: 'fired', count: 1 },
    { outcome: 'skipped', count: 500 },
  ]);
});

test('under startWorker, each tick fires once while another schedule’s input hangs', async () => {
  const { weir, work, hold, history } = await setUp();
  const schedules = {
    slow: { cron: '* * * * * *', job, input: () => hold().then(() => ({ day: 'late' })) },
    often: { cron: '* * * * * *', job, overlap: 'allow' as const, input: { day: 'any' } },
  };
  await Promise.all([work({ jobs: [job], schedules }), work({ jobs: [job], schedules })]);
  await expect
    .poll(async () => (await history('often')).filter(({ state }) => state === 'completed').length)
    .toBeGreaterThan(1);
  expect(await history('slow')).toEqual([]);
  expect(await weir.schedules.run('often')).toMatchObject({ requestedBy: 'client' });
  await expect
    .poll(async () => (await history('often')).find(({ requestedBy }) => requestedBy)?.state)
    .toBe('completed');
});
