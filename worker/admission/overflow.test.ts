import { expect, test } from 'vitest';
import { heavyBatch, Overflow } from './overflow.ts';

const appetite = {
  modes: [],
  weights: [0.001],
  needs: [0],
  slots: 24,
  capacity: 24,
  leads: {},
  floors: {},
  processRoom: 0,
  hostRoom: null,
  promised: 0,
};

test('the second lease claims only for a moment after a heavy claim', () => {
  const overflow = new Overflow();
  expect(overflow.note(0, heavyBatch - 1, true, 0)).toBeUndefined();
  expect(overflow.share(appetite, 1).capacity).toBe(0);
  expect(overflow.note(0, heavyBatch, false, 0)).toBe(1);
  expect(overflow.share(appetite, 1).capacity).toBe(12);

  expect(overflow.note(0, 0, false, 100)).toBeUndefined();
  expect(overflow.note(0, 10, false, 299)).toBe(1);
  expect(overflow.note(0, 10, true, 300)).toBeUndefined();
  expect(overflow.share(appetite, 0).capacity).toBe(24);
});

test('when the second lease settles and takes nothing, the first looks at once', () => {
  expect(new Overflow().note(1, 0, false, 0)).toBe(0);
});

test('it cools off after asking in vain, but not after an exchange in which it did not ask', () => {
  const overflow = new Overflow();
  overflow.share(appetite, 1);
  overflow.note(0, heavyBatch, true, 0);
  overflow.note(1, 0, false, 0);
  expect(overflow.note(0, heavyBatch, true, 0)).toBe(1);

  overflow.share(appetite, 1);
  overflow.note(1, 0, false, 0);
  expect(overflow.note(0, heavyBatch, true, 999)).toBeUndefined();
  expect(overflow.note(0, heavyBatch, true, 1000)).toBe(1);
});
