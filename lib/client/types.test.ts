import { expect, test } from 'vitest';
import { compileFixture } from '../../e2e/support/compile-fixture.ts';

test('types flow from schemas to handlers, hints and enqueues', () => {
  const tsc = compileFixture('client.ts');
  expect(tsc.stdout + tsc.stderr).toBe('');
  expect(tsc.status).toBe(0);
});
