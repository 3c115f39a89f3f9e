import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { recordError } from './record-error.ts';

test('an error keeps its name, its message and the stacks of its causes', () => {
  const error = new TypeError('fetch failed', { cause: new RangeError('port out of range') });
  expect(recordError(error)).toEqual({
    name: 'TypeError',
    message: 'fetch failed',
    stack: expect.stringMatching(/^TypeError: fetch failed\n.*\nCaused by: RangeError: port out of range\n/s),
  });
});

test("an error's other properties, which may hold credentials, are left out", () => {
  const error = Object.assign(new Error('401'), { request: { headers: { authorization: 'Bearer secret' } } });
  expect(JSON.stringify(recordError(error))).not.toContain('Bearer');
});

test.each([
  [null, 'The handler threw null'],
  [undefined, 'The handler threw undefined'],
  ['plain text', 'plain text'],
  ['', "The handler threw ''"],
  [42n, 'The handler threw 42n'],
  [{ status: 503 }, 'The handler threw { status: 503 }'],
  [{ message: 'like an error' }, 'like an error'],
  [{ message: '' }, 'Error'],
  [Object.assign(new AggregateError([]), { code: 'ECONNREFUSED' }), 'ECONNREFUSED'],
  [new RangeError(), 'RangeError'],
  [new Error('a\0b\ud800'), 'a\uFFFDb\uFFFD'],
])('odd value %# gives a useful message', (thrown, message) => {
  expect(recordError(thrown).message).toBe(message);
});

test('a huge message is cut, between characters, and leaves room for the frames', () => {
  const { message, stack } = recordError(new Error('😀'.repeat(5_000_000)));
  expect(message.length).toBeLessThanOrEqual(2000);
  expect(message).toMatch(/^(😀)+…$/u);
  expect(stack).toContain('record-error.test.ts');
});

test("a cause's message is kept when it has no stack", () => {
  expect(recordError(new Error('outer', { cause: 'the disk is full' })).stack).toContain(
    'Caused by: the disk is full',
  );
  expect(recordError(new Error('outer', { cause: { message: 'no quota' } })).stack).toContain(
    'Caused by: no quota',
  );
});

test('an error that is its own cause, or that cannot be read, still gives a record', () => {
  const error = new Error('round');
  error.cause = error;
  expect(recordError(error).message).toBe('round');
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  expect(recordError(proxy).message).toMatch(/could not be read/);
});

test('anything at all gives bounded text that Postgres accepts', async () => {
  const text = fc.string({
    unit: fc.constantFrom('a', '\0', '\ud83d', '\ude00'),
    maxLength: 9000,
    size: 'max',
  });
  const errors = fc.record({ name: text, message: text, stack: text });
  const thrown = fc.oneof(text, errors, fc.anything({ withBigInt: true, withNullPrototype: true }));
  const property = fc.property(thrown, (value) => {
    const { name, message, stack = '' } = recordError(value);
    const all = [name, message, stack].join(' ');
    return message !== '' && all.length < 10_300 && all.isWellFormed() && !all.includes('\0');
  });
  await fc.assert(property, { seed: 20, numRuns: 100 });
});

test("a URL's password is masked, even where the message is cut, and nothing else of it is", () => {
  const { message, stack } = recordError(new Error('No route to postgres://app:p@ss@db:5432/shop'));
  expect(message).toBe('No route to postgres://app:[masked]@db:5432/shop');
  expect(stack).not.toContain('p@ss');
  expect(recordError(`${'x'.repeat(1982)} redis://:hunter2-hunter2@cache`).message).not.toContain('hunter');
  const plain =
    'GET http://api:8080/users/@ada, http://api:8080?to=ada@example.com and ssh://git@host:22 failed';
  expect(recordError(plain).message).toBe(plain);
});
