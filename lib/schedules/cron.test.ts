import { expect, test } from 'vitest';
import { z } from 'zod';
import { defineConfig } from '../config/define.ts';
import { defineJob } from '../jobs/define.ts';
import { owedAt, ticksAfter } from './cron.ts';
import { describeCron } from './describe-cron.ts';

const at = (time: string) => new Date(`2031-${time}Z`);
const hourly = {
  cron: '0 * * * *',
  timezone: 'UTC',
  since: at('01-01T00:10'),
  paused: false,
  pausedUntil: null,
};
const owed = (now: string, cursor = {}) =>
  owedAt({ ...hourly, nextAt: at('01-01T01:00'), ...cursor }, at(now));

test('a tick is owed from its instant, and is missed once it is a minute late', () => {
  expect(owed('01-01T00:59:59.999')).toBeNull();
  expect(owed('01-01T01:00')).toEqual({ scheduledFor: at('01-01T01:00'), missed: 0, firstMissedAt: null });
  expect(owed('01-01T01:02')).toMatchObject({ missed: 1, firstMissedAt: at('01-01T01:00') });
});

test('however many ticks have passed, one run is owed, for the latest', () => {
  expect(owed('01-01T04:00:05')).toEqual({
    scheduledFor: at('01-01T04:00'),
    missed: 3,
    firstMissedAt: at('01-01T01:00'),
  });
  expect(owed('12-01T04:00:05', { cron: '* * * * * *', timezone: 'Asia/Kolkata' })).toMatchObject({
    scheduledFor: at('12-01T04:00:05'),
    missed: 1000,
  });
});

test('ticks during a pause, or before a cron was deployed, are not owed', () => {
  expect(owed('01-01T04:30', { paused: true })).toBeNull();
  expect(owed('01-01T04:30', { paused: true, pausedUntil: at('01-01T04:10') })).toBeNull();
  expect(owed('01-01T04:30', { paused: true, pausedUntil: at('01-01T03:10') })).toMatchObject({ missed: 1 });
  expect(owed('01-01T04:30', { nextAt: null, since: at('01-01T04:10') })).toBeNull();
  expect(owed('01-01T04:30', { since: at('01-01T04:10') })).toMatchObject({
    scheduledFor: at('01-01T01:00'),
    missed: 1,
  });
});

test.each([
  ['America/New_York', '30 2 * * *'],
  ['America/New_York', '30 1 * * *'],
  ['Europe/Berlin', '30 2 * * *'],
  ['Australia/Lord_Howe', '45 1 * * *'],
  ['America/Santiago', '0 0 * * *'],
])('in %s, %s ticks once on every day of a year', (timezone, cron) => {
  const days = ticksAfter({ cron, timezone }, at('01-01T12:00'), 365).map((tick) =>
    Date.parse(tick.toLocaleDateString('en-CA', { timeZone: timezone })),
  );
  expect(days.map((day) => (day - days[0]!) / 86_400_000)).toEqual([...days.keys()]);
});

test.each(['30 2,14 * * *', '30 1,13 * * *', '0,30 1 * * *', '0 1,5-6 * * *'])(
  '%s ticks as often on the days that the clocks change as on any other',
  (cron) => {
    const timezone = 'America/New_York';
    const ticksOn = (day: string) =>
      ticksAfter({ cron, timezone }, at(`${day}T00:00`), 10).filter(
        (tick) => tick.toLocaleDateString('en-CA', { timeZone: timezone }) === `2031-${day}`,
      ).length;
    expect([ticksOn('03-09'), ticksOn('11-02')]).toEqual([ticksOn('06-01'), ticksOn('06-01')]);
  },
);

test('a frequent cron keeps its pace through the hour that repeats', () => {
  const ticks = ticksAfter({ cron: '*/30 * * * *', timezone: 'America/New_York' }, at('11-02T04:00'), 8);
  expect(new Set(ticks.slice(1).map((tick, index) => +tick - +ticks[index]!))).toEqual(new Set([1_800_000]));
});

test('a cron is put in words', () => {
  expect(describeCron('30 2 * * *')).toBe('At 02:30, every day');
  expect(describeCron('0 9 * * MON-FRI')).toBe('At 09:00, Monday through Friday');
  expect(describeCron('0 0 1 * +1')).toBe('0 0 1 * +1');
});

const job = defineJob('report', { input: z.object({ day: z.string() }), run() {} });
const load = (schedule: object) =>
  defineConfig({
    jobs: [job],
    schedules: { nightly: { cron: '30 2 * * *', job, input: { day: 'd' }, ...schedule } },
  });

test('a schedule is read as people write it', () => {
  expect(load({ cron: ' 30\t2  * * * ' }).schedules.nightly).toMatchObject({
    cron: '30 2 * * *',
    timezone: 'UTC',
    overlap: 'skip',
  });
  expect(load({ cron: '@daily' }).schedules.nightly).toMatchObject({ kind: 'job', target: 'report' });
});

test.each([
  [{ cron: '30 2 * *' }, 'schedules.nightly.cron must have five fields'],
  [{ cron: '2030-01-01T00:00:00' }, 'must have five fields'],
  [{ cron: '61 2 * * *' }, 'Invalid value for minute: 61'],
  [{ cron: '0 0 30 2 *' }, 'a day that never comes'],
  [
    { timezone: 'Europe/Berlim' },
    "timezone must be the IANA name of a time zone, such as 'Europe/Berlin'; got 'Europe/Berlim'",
  ],
  [{ timezone: 'BST' }, 'IANA name'],
  [{ job: undefined }, 'either a job or a workflow'],
  [{ job: 'report' }, 'must come from defineJob'],
  [{ job: defineJob('other', { run() {} }) }, 'the job "other", which is not in jobs'],
  [{ input: { day: 3 } }, 'has an input that cannot be used'],
  [{ input: undefined }, 'has an input that cannot be used'],
  [{ overlap: true }, "must be 'skip' or 'allow'"],
])('%o is refused at load', (schedule, words) => {
  expect(() => load(schedule)).toThrow(words);
});
