import { afterAll, expect, onTestFinished, test } from 'vitest';
import { createTestDatabase } from '../../e2e/support/database.ts';
import { enqueueByName } from './enqueue.ts';
import { decodeJson } from './json.ts';

const { sql, drop } = await createTestDatabase();
afterAll(drop);

type Options = Record<string, unknown>;

// Each test runs on both, so that the limits written in SQL cannot drift from the client's.
const interfaces = {
  async client(name: string, input: unknown, options: Options = {}) {
    return (await enqueueByName(sql, name, input, options)).id;
  },
  async SQL(name: string, input: unknown, options: Options = {}) {
    const [row] = await sql`select weir.enqueue(
      ${name}, ${JSON.stringify(input)}::text::jsonb, ${JSON.stringify(options)}::text::jsonb) as id`;
    return row!.id as string;
  },
};

async function stored(id: string) {
  const [job] = await sql`
    select *, (extract(epoch from ready_at - created_at) * 1000)::float8 as delay_ms
    from weir.jobs where id = ${id}`;
  return job!;
}

const nested = (levels: number) => JSON.parse('['.repeat(levels) + ']'.repeat(levels));

for (const [through, enqueue] of Object.entries(interfaces)) {
  test(`${through}: stores the explicit hints for the worker that prepares the job`, async () => {
    const hints = {
      queue: 'mail',
      priority: -2,
      concurrencyGroup: "o'brien",
      concurrencyLimit: 2,
      costUnits: 0,
      maxAttempts: 9,
      tags: ['b', 'a', 'b'],
    };
    expect(await stored(await enqueue('送信', { to: 'é' }, hints))).toMatchObject({
      name: '送信',
      input: { to: 'é' },
      queue: 'mail',
      groupName: "o'brien",
      tags: ['b', 'a'],
      unprepared: hints,
      delayMs: 0,
    });
    const bare = await stored(await enqueue('a', null, { queue: null, delay: null }));
    expect([bare.input, bare.unprepared, bare.delayMs]).toEqual([null, {}, 0]);
  });

  test.each([
    [1500, 1500],
    ['250ms', 250],
    [' 30 S ', 30_000],
    ['1.5h', 5_400_000],
    ['2 days', 172_800_000],
    ['1w', 604_800_000],
  ])(`${through}: reads the delay %o`, async (delay, delayMs) => {
    expect(await stored(await enqueue('a', {}, { delay }))).toMatchObject({
      delayMs,
      unprepared: {},
    });
  });

  test(`${through}: schedules for runAt, or at once if that is past`, async () => {
    const later = await stored(await enqueue('a', {}, { runAt: '2999-01-01T09:00:00+01:00' }));
    expect(later.readyAt).toEqual(new Date('2999-01-01T08:00:00Z'));
    expect((await stored(await enqueue('a', {}, { runAt: '2001-01-01T00:00Z' }))).delayMs).toBe(0);
  });

  test.each<[string, Options, string]>([
    ['', {}, 'name must not be empty'],
    ['x'.repeat(201), {}, 'name must be at most 200 characters'],
    ['a:failed', {}, 'kept for failed hooks'],
    ['a', { jobKey: 'k' }, 'jobKey'],
    ['a', { idempotencyKey: '' }, 'idempotencyKey must not be empty'],
    ['a', { idempotencyKey: { order: 1 } }, 'idempotencyKey must be a string or a whole number'],
    ['a', { uniqueKey: 1.5 }, 'uniqueKey must be a string or a whole number'],
    ['a', { uniqueKey: 'k'.repeat(1001) }, 'uniqueKey must be at most 1,000 characters'],
    ['a', { queue: 5 }, 'queue must be a string; got 5'],
    ['a', { concurrencyGroup: '' }, 'concurrencyGroup must not be empty'],
    ['a', { priority: '1' }, 'priority must be a whole number from -1,000,000,000 to 1,000,000,000'],
    ['a', { costUnits: 1_000_001 }, 'costUnits must be a whole number from 0 to 1,000,000; got 1000001'],
    ['a', { costUnits: 0.5 }, 'costUnits must be a whole number'],
    ['a', { concurrencyLimit: 0 }, 'concurrencyLimit must be a whole number from 1'],
    ['a', { maxAttempts: 0 }, 'maxAttempts must be a whole number from 1'],
    ['a', { tags: 'x' }, 'tags must be an array of strings'],
    ['a', { tags: ['x', null] }, 'tags[1] must be a string'],
    ['a', { tags: Array.from({ length: 33 }, (_, n) => `t${n}`) }, 'tags must hold at most 32 tags'],
    ['a', { delay: '1M' }, 'delay must be milliseconds or a duration with a unit'],
    ['a', { delay: 1_800_000_000_000 }, 'delay must be a length of time, not a timestamp'],
    ['a', { delay: '30' }, 'delay must be milliseconds or a duration with a unit'],
    ['a', { delay: '1 month' }, 'delay must be milliseconds or a duration with a unit'],
    ['a', { delay: -1 }, 'delay must not be negative'],
    ['a', { delay: '101y' }, 'delay must be at most 100 years'],
    ['a', { runAt: '2030-01-01T09:00:00' }, 'a time with an offset'],
    ['a', { delay: 1, runAt: '2030-01-01T09:00:00Z' }, 'delay cannot be combined with runAt'],
  ])(`${through}: refuses case %#`, async (name, options, message) => {
    await expect(enqueue(name, {}, options)).rejects.toThrow(message);
  });

  test(`${through}: allows 100 levels and no more`, async () => {
    expect((await stored(await enqueue('a', nested(100)))).input).toEqual(nested(100));
    await expect(enqueue('a', nested(101))).rejects.toThrow('limit of 100 levels');
  });

  test(`${through}: measures the input's compact JSON against the workers' limit`, async () => {
    await expect(enqueue('a', 'x'.repeat(1_048_575))).rejects.toThrow('limit of 1,048,576 bytes');
    const input = { a: [1, 2], b: 'é, ": \\' };
    const maxInputBytes = Buffer.byteLength(JSON.stringify(input));
    await sql`insert into weir.releases (id, current, settings) values ('r', true, ${sql.json({ maxInputBytes })})`;
    onTestFinished(async () => void (await sql`delete from weir.releases`));
    expect((await stored(await enqueue('a', input))).input).toEqual(input);
    await expect(enqueue('a', { ...input, a: [1, 22] })).rejects.toThrow(`limit of ${maxInputBytes} bytes`);
  });
}

test('SQL: takes what Postgres itself writes, and refuses a number that JavaScript cannot hold', async () => {
  const [row] = await sql`
    select weir.enqueue('a', null, jsonb_build_object('runAt', now() + interval '1 day', 'costUnits', 2.0)) as id,
      now() + interval '1 day' as at`;
  expect(await stored(row!.id)).toMatchObject({ input: null, cost: 2, readyAt: row!.at });
  await expect(sql`select weir.enqueue('a', '{"n": [1e999]}')`).rejects.toThrow('too large for JavaScript');
  await expect(sql`select weir.enqueue(null, '{}')`).rejects.toThrow('the name must be a string');
  await expect(sql`select weir.enqueue('a', '{}', '[]')`).rejects.toThrow('options must be an object');
});

test.each([
  ['{"ids": [1, 1234567890123456789]}', /1234567890123456789 as 1234567890123456800/],
  ['["\\\\", -9007199254740993]', /9007199254740993 as -?9007199254740992/],
])('SQL and JSON text refuse %s, which a handler would get rounded', async (text, message) => {
  await expect(sql`select weir.enqueue('a', ${text}::text::jsonb)`).rejects.toThrow(message);
  expect(() => decodeJson(text)).toThrow(message);
});

test.each([
  '[9007199254740991, 9007199254740992, 1152921504606847000, 6.02e23, 1000000000000000000000000]',
  '[0.12345678901234567890123, 12345678901234567890.5]',
  '{"1234567890123456789": "a \\" 1234567890123456789"}',
])('SQL and JSON text take %s', async (text) => {
  const [row] = await sql`select weir.enqueue('a', ${text}::text::jsonb) as id`;
  expect((await stored(row!.id)).input).toEqual(JSON.parse(text));
  expect(decodeJson(text)).toEqual(JSON.parse(text));
});
