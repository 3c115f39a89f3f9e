import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeJson } from './json.ts';

const encode = (value: unknown, maxBytes = 1_000_000) => encodeJson(value, { what: 'input', maxBytes });
const nested = (levels: number) => JSON.parse('['.repeat(levels) + ']'.repeat(levels));

test('writes any JSON value as JSON.stringify does', async () => {
  const storable = fc.jsonValue().filter((value) => !JSON.stringify(value).includes('\\u0000'));
  await fc.assert(
    fc.property(storable, (value) => encode(value) === JSON.stringify(value)),
    { seed: 1 },
  );
});

test('accepts dates, URLs, class instances, shared references and absent fields', () => {
  class Order {
    id = 7;
  }
  const shared = { emoji: '😀' };
  const value = [
    new Date(0),
    new URL('https://example.com'),
    new Order(),
    shared,
    shared,
    { gone: undefined },
  ];
  expect(encode(value)).toBe(JSON.stringify(value));
  expect(encode(undefined)).toBe('null');
});

const cycle: Record<string, unknown> = {};
cycle.child = { parent: cycle };

test.each([
  [{ a: ['x', 'y\0'] }, 'input.a[1] contains a NUL'],
  [{ 'unit price': '😀'.slice(0, 1) }, 'input["unit price"] contains a lone surrogate'],
  [{ 'k\0': 1 }, 'input["k\\u0000"] has a key with a NUL'],
  [{ total: 1n }, 'input.total is a BigInt'],
  [{ total: Number.NaN }, 'input.total is NaN'],
  [[-Infinity], 'input[0] is -Infinity'],
  [cycle, 'input.child.parent refers back'],
  [{ seen: new Set([1]) }, 'input.seen is of type Set'],
  [new Map(), 'input is of type Map'],
  [{ file: Buffer.from('x') }, 'input.file is of type Uint8Array'],
  [{ error: new Error('x') }, 'input.error is of type Error'],
  [{ user: Promise.resolve() }, 'input.user is of type Promise, which JSON would not keep. Await it'],
  [{ at: new Date('soon') }, 'input.at is an invalid Date'],
  [{ then2() {} }, 'input.then2 is a function'],
  [[1, undefined], 'input[1] is undefined'],
  [{ a: { toJSON: () => ({ b: '\0' }) } }, 'input.a.b contains a NUL'],
])('refuses case %#, naming the path', (value, message) => {
  expect(() => encode(value)).toThrow(message);
});

test('allows 100 levels and no more', () => {
  expect(encode(nested(100))).toHaveLength(200);
  expect(() => encode(nested(101))).toThrow('limit of 100 levels');
});

test('measures size in UTF-8 bytes, and may reach the limit', () => {
  expect(encode('é'.repeat(4), 10)).toBe('"éééé"');
  expect(() => encode('é'.repeat(4), 9)).toThrow('input is 10 bytes of JSON, over the limit of 9 bytes');
});

test('refuses a value that would expand to terabytes without writing it', () => {
  let value: unknown = 'x';
  for (let level = 0; level < 50; level++) value = [value, value];
  expect(() => encode(value)).toThrow('maxInputSize');
});

test('lets a result hold what tasks that return nothing leave in an array', () => {
  const limits = { what: 'result', maxBytes: 20 } as const;
  expect(encodeJson([undefined, 1], limits)).toBe('[null,1]');
  expect(() => encodeJson({ n: 1n }, limits)).toThrow('result.n is a BigInt');
  expect(() => encodeJson('x'.repeat(21), limits)).toThrow('maxResultSize');
});
