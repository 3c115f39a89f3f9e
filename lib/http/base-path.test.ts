import { expect, test } from 'vitest';
import { parseBasePath, withBasePath } from './base-path.ts';

test.each(['/ops/queue', 'ops/queue', ' /ops/queue/ ', '//ops//queue'])('%j is /ops/queue', (typed) => {
  expect(parseBasePath(typed)).toBe('/ops/queue');
});

test.each(['', '/'])('%j is the root', (typed) => expect(parseBasePath(typed)).toBe(''));

test.each(['/a b', '/a"b', '/..', '/a/./b', '/$&', '/a?b', 'https://example.com/ops', '/طابور'])(
  '%j is refused',
  (typed) => expect(() => parseBasePath(typed)).toThrow('must be like /ops/queue'),
);

test('a request gets the base path only if it lacks it', () => {
  const targets = ['/queue', '/queue?a=1', '/queue/jobs', '/queues', '/healthz'];
  expect(targets.map((target) => withBasePath(target, '/queue'))).toEqual([
    '/queue',
    '/queue?a=1',
    '/queue/jobs',
    '/queue/queues',
    '/queue/healthz',
  ]);
  expect(targets.map((target) => withBasePath(target, ''))).toEqual(targets);
});
