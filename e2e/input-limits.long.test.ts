import { randomInt, randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { defineConfig } from '../lib/config/define.ts';
import { routeFields } from '../lib/http/route-fields.ts';
import { routes } from '../lib/http/routes.ts';
import { defineJob } from '../lib/jobs/define.ts';
import { storeRelease } from '../lib/workers/releases.ts';
import { type Carrier, carriers } from './support/input-limits/carriers.ts';
import { type Call, openInterfaces } from './support/input-limits/interfaces.ts';
import { setUpOperations } from './support/operations.ts';

const MB = 1024 * 1024;
const HEAP_MB = 160;
/** A list on standard input may be 256 MB, and is held whole. */
const RESIDENT_MB = 450;

type Way = 'client' | 'sql' | 'http' | 'cli';
type Row = [what: string, call: Partial<Call>, refusal: RegExp, ways?: Way[]];

/** Four bytes and two UTF-16 units a character, and random, so that no index can compress it. */
const wide = (length: number) =>
  String.fromCodePoint(...Array.from({ length }, () => randomInt(0x20000, 0x2a6d0)));
const nested = (levels: number): unknown => (levels === 0 ? 0 : [nested(levels - 1)]);
const doubled = (levels: number): unknown => (levels === 0 ? 0 : Array(2).fill(doubled(levels - 1)));
const tags = (count: number, length = 3) => Array.from({ length: count }, () => wide(length));
const option = (options: Call['options']) => ({ options });
const cycle: unknown[] = [];
cycle.push(cycle);

/** As deep as may be, and exactly this many bytes of compact JSON. */
function sized(bytes: number) {
  const value = { mark: randomUUID(), deep: nested(99), text: 'é, "a": ' };
  return { ...value, text: value.text + 'x'.repeat(bytes - Buffer.byteLength(JSON.stringify(value))) };
}

const atEveryLimit = () => ({
  name: wide(200),
  options: {
    queue: wide(200),
    concurrencyGroup: wide(200),
    tags: tags(32, 200),
    idempotencyKey: wide(1000),
    costUnits: 1_000_000,
    concurrencyLimit: 1_000_000,
    maxAttempts: 1_000_000,
    priority: -1_000_000_000,
  },
});

const written: Way[] = ['sql', 'http', 'cli'];
const tooLarge = /limit of 1,048,576 bytes/;
const tooDeep = /limit of 100 levels/;

/** Refused wherever a value is taken. A command takes long to start, so each gets only what is its own to check. */
const values: Row[] = [
  ['a byte too many', { value: sized(MB + 1) }, tooLarge],
  ['a level too many', { value: { a: nested(100) } }, tooDeep, ['client', 'sql', 'http']],
  ['NUL', { value: { a: ['\0'] } }, /\.a\[0\] contains a NUL|\\u0000 cannot/, ['client', 'sql', 'http']],
  ['a lone surrogate', { value: { a: '\ud83d' } }, /surrogate/, ['client', 'sql', 'http']],
  ['a cycle', { value: { cycle } }, /\.cycle\[0\] refers back/, ['client']],
  ['a BigInt', { value: { a: 1n } }, /\.a is a BigInt/, ['client']],
  ['NaN', { value: { a: Number.NaN } }, /\.a is NaN/, ['client']],
];

/** Refused by an enqueue. */
const jobs: Row[] = [
  ['a level too many', { value: nested(101) }, tooDeep, ['cli']],
  ['NUL', { value: { a: '\0' } }, /input\.a contains a NUL/, ['cli']],
  ['a 19-digit id', { json: '{"id":1234567890123456789}' }, /Pass it as a string/, written],
  ['a long name', { name: wide(201) }, /at most 200 characters/],
  ['a long queue', option({ queue: wide(201) }), /queue must be at most 200 characters/],
  ['a long group', option({ concurrencyGroup: wide(201) }), /Group must be at most 200 characters/],
  ['a long tag', option({ tags: [wide(201)] }), /tags\[0\] must be at most 200 characters/],
  ['33 tags', option({ tags: tags(33) }), /at most 32 tags/],
  ['a long key', option({ idempotencyKey: wide(1001) }), /at most 1,000 characters/],
  ['a long unique key', option({ uniqueKey: wide(1001) }), /at most 1,000 characters/],
  ['a high cost', option({ costUnits: 1_000_001 }), /from 0 to 1,000,000/],
  ['a negative cost', option({ costUnits: -1 }), /from 0 to 1,000,000/, ['client', 'sql', 'http']],
  ['half a cost', option({ costUnits: 0.5 }), /whole number/, ['client', 'sql', 'http']],
  ['a high concurrencyLimit', option({ concurrencyLimit: 1_000_001 }), /from 1 to 1,000,000/],
  ['too many attempts', option({ maxAttempts: 1_000_001 }), /from 1 to 1,000,000/],
  ['a high priority', option({ priority: 1_000_000_001 }), /to 1,000,000,000/],
  ['a long delay', option({ delay: '101y' }), /at most 100 years/],
  ['a million tags', option({ tags: Array(1_000_000).fill(0) }), /tags/, ['client', 'sql', 'http']],
  ['a huge name', { name: 'x'.repeat(5 * MB) }, /at most 200 characters/, ['client', 'sql', 'http']],
];

/** Each of these would outgrow the heap, or any memory, if it were read, parsed or written out whole. */
const floods: Row[] = [
  ['a trillion values', { value: doubled(40) }, tooLarge, ['client']],
  ['no end', { endless: true }, /limit of (16|256)MB/, ['http', 'cli']],
  ['five million objects', { json: `[${'{},'.repeat(5 * MB)}{}]` }, tooLarge, ['http', 'cli']],
  ['seven million levels', { json: '['.repeat(7 * MB) + ']'.repeat(7 * MB) }, tooDeep, ['http', 'cli']],
];

/** Their list has one input more than these. */
const zeros = (count: number) => ({ json: `${'0,'.repeat(count - 1)}0` });
const lists: Row[] = [
  ['an input too many', zeros(100_000), /limit of 100,000 a request/, ['http']],
  ['eight million inputs', zeros(8_000_000), /limit of 100,000 a request/, ['http']],
];

/** How each interface says that the fault is the caller's. */
const blame = { client: /^invalid: /, sql: /^22\w{3}: /, http: /^4(00|13): /, cli: /^exit 1: error: / };

test('every route that takes a value of any shape says so, and is tested here', () => {
  const valued = routes.filter((route) =>
    ['input', 'inputs', 'data', 'payload', 'result'].some((field) => {
      const schema = routeFields(route, routes).properties[field];
      return route.method !== 'GET' && schema && [undefined, 'array'].includes(schema.type as string);
    }),
  );
  const tested = Object.values(carriers).map(({ http }) => http({ id: ':id', name: '', options: {} })[0]);
  expect(valued.filter((route) => !route.carries)).toEqual([]);
  expect(routes.flatMap(({ carries, path }) => (carries ? [path] : [])).sort()).toEqual(tested.sort());
});

test('each interface takes what is at a limit, and refuses what is past it', {
  timeout: 300_000,
}, async () => {
  const { url, sql, weir, work } = await setUpOperations();
  const { send, origin, close } = await openInterfaces({ url, sql }, HEAP_MB);
  const waysOf = (carrier: Carrier, ways: Way[] = ['client', 'sql', 'http', 'cli']) =>
    ways.filter((way) => way !== 'sql' || carrier === carriers.enqueue);

  async function idFor({ needs }: Carrier): Promise<string> {
    if (!needs) return '';
    if (needs === 'workflow' || needs === 'machine') return (await weir[`${needs}s`].start('run', {})).id;
    const { id } = await weir.enqueue('job', null);
    await weir.jobs.cancel(id);
    if (needs === 'unknown outcome') {
      await sql`
        insert into weir.once_keys (hash, token, worker_id, job_id, changed_at, state, name, key, stopped_job_ids)
        values (weir.key_hash('job', ${id}), gen_random_uuid(), 0, ${id}, now(), 'unknown', 'job', ${id}, array[${id}::bigint])`;
    }
    return id;
  }
  const callOf = async (carrier: Carrier, given: Partial<Call>): Promise<Call> => ({
    ...{ carrier, name: 'job', id: await idFor(carrier), options: {} },
    ...given,
  });

  async function accepts(way: Way, carrier: Carrier, given: Partial<Call> & { value: { mark: string } }) {
    const [table, column] = carrier.storedIn;
    expect(await send[way](await callOf(carrier, given)), `${way} into ${table}`).toBeNull();
    const stored = await sql`
      select ${sql(column)} as value from weir.${sql(table)}
      where strpos(substr(${sql(column)}::text, 1, 400), ${given.value.mark}) > 0`.values();
    expect(stored.flat()).toEqual([given.value]);
  }

  const everything = async () => [
    ...(await sql`
      select (select count(*) from weir.jobs) as jobs, (select count(*) from weir.batches) as batches,
        (select count(*) from weir.runs) as runs, (select count(*) from weir.run_events) as events,
        (select count(*) from weir.job_keys) as keys, (select count(*) from weir.audit) as audit,
        (select count(*) from weir.finished) as finished, (select count(result) from weir.once_keys) as results`),
  ];

  async function refuses(names: (keyof typeof carriers)[], rows: Row[]) {
    const cases = [];
    for (const name of names) {
      for (const [what, given, refusal, ways] of rows) {
        const call = await callOf(carriers[name], given);
        for (const way of waysOf(call.carrier, ways))
          cases.push({ way, call, refusal, title: `${way}, ${name}: ${what}` });
      }
    }
    const before = await everything();
    const next = cases.values();
    const sendTheRest = async () => {
      for (const { way, call, refusal, title } of next) {
        const answer = (await send[way](call)) ?? 'accepted';
        expect.soft(answer, title).toMatch(blame[way]);
        expect.soft(answer, title).toMatch(refusal);
        expect.soft(answer.length, title).toBeLessThan(1000);
      }
    };
    await Promise.all([sendTheRest(), sendTheRest()]);
    expect(await everything()).toEqual(before);
  }

  const names = Object.keys(carriers) as (keyof typeof carriers)[];
  await refuses(names, values);
  await refuses(['enqueue'], jobs);
  await refuses(['enqueue', 'many', 'batch'], floods);
  await refuses(['many', 'batch'], lists);

  for (const carrier of Object.values(carriers)) {
    await Promise.all(waysOf(carrier).map((way) => accepts(way, carrier, { value: sized(MB) })));
  }
  const widest = waysOf(carriers.enqueue).map((way) => ({ way, ...atEveryLimit(), value: sized(MB) }));
  await Promise.all(widest.map(({ way, ...given }) => accepts(way, carriers.enqueue, given)));

  // Written with escapes, it is past what a default limit allows, and past the 10 MB at which Next can cut a body.
  const config = defineConfig({ jobs: [], maxInputSize: '3MB', maxResultSize: '3MB' });
  await sql`update weir.releases set current = true where id = ${await storeRelease(sql, config)}`;
  const escaped = (value: ReturnType<typeof sized>) => ({
    value,
    json: JSON.stringify(value).replace(/x+/, (run) => '\\u0078'.repeat(run.length)),
    maxInputSize: 3 * MB,
  });
  for (const carrier of Object.values(carriers)) {
    const ways = waysOf(carrier, carrier === carriers.enqueue ? undefined : ['http']);
    await Promise.all(ways.map((way) => accepts(way, carrier, escaped(sized(3 * MB)))));
  }
  await refuses(['enqueue'], [['a byte too many', escaped(sized(3 * MB + 1)), /limit of 3,145,728 bytes/]]);

  expect(await send.http(await callOf(carriers.many, { name: 'listed', ...zeros(99_999) }))).toBeNull();
  expect(await sql`select from weir.jobs where name = 'listed'`).toHaveLength(100_000);

  // Load balancers keep a connection for a minute or more.
  expect((await fetch(`${origin}/healthz`)).headers.get('keep-alive')).toBe('timeout=620');

  const peaks = await close();
  expect(peaks.map(({ command }) => command).join()).toMatch(/serve-dashboard/);
  expect(peaks.filter(({ mb }) => !(mb < RESIDENT_MB))).toEqual([]);

  // What was accepted can also be run.
  const ran: unknown[] = [];
  const run = (input: unknown) => void ran.push(input);
  await work({ jobs: widest.map(({ name }) => defineJob(name, { run })) });
  await expect.poll(() => ran.length).toBe(widest.length);
  expect(ran).toEqual(expect.arrayContaining(widest.map(({ value }) => value)));
});
