import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { judgeFit, type Need, needOf, type Room } from './fit.ts';

const megabyte = 2 ** 20;
const unlimited = Number.POSITIVE_INFINITY;
const room = (left: Partial<Room>): Room => ({
  processBytes: unlimited,
  systemBytes: unlimited,
  bestBytes: unlimited,
  empty: false,
  leftMs: unlimited,
  ...left,
});
const seen = (alone: number | null, shared: number | null) => ({
  meanMs: null,
  aloneBytes: alone && alone * megabyte,
  sharedBytes: shared && shared * megabyte,
});
const bases = ['declared', 'alone', 'shared'] as const;

test.each([
  ['a declared figure stands, however small', 1, seen(500, 500), 1, 'declared'],
  ['so does a declared nothing', 0, seen(500, 500), 0, 'declared'],
  ['runs that were alone beat those that were not', undefined, seen(100, 500), 100, 'alone'],
  ['even if they took nothing', undefined, seen(0, 500), 0, 'alone'],
  ['shared runs give an estimate', undefined, seen(null, 500), 500, 'shared'],
  ['a little growth is noise', undefined, seen(31, null), 0, 'alone'],
  ['a handler that never ran needs nothing', undefined, undefined, 0, 'shared'],
])('%s', (_, declared, footprint, megabytes, basis) => {
  expect(needOf(declared && declared * megabyte, footprint)).toEqual({ bytes: megabytes * megabyte, basis });
});

test.each(bases)('a busy worker takes a %s need that just fits, and defers one byte more', (basis) => {
  const judge = (bytes: number, left: Partial<Room>) => judgeFit({ bytes, basis }, 0, room(left));
  const tooMuch = { needBytes: 101, roomBytes: 100 };
  expect(judge(100, { processBytes: 100, systemBytes: 100, bestBytes: 100 })).toBe(100);
  expect(judge(101, { processBytes: 100 })).toEqual({ cause: 'process_memory', ...tooMuch });
  expect(judge(101, { systemBytes: 100 })).toEqual({ cause: 'system_memory', ...tooMuch });
  expect(judge(101, { processBytes: -5 })).toMatchObject({ roomBytes: 0 });
});

test('when both are short the host is named, since another worker would not help', () => {
  expect(judgeFit({ bytes: 9, basis: 'alone' }, 0, room({ processBytes: 1, systemBytes: 2 }))).toMatchObject({
    cause: 'system_memory',
  });
});

test('only a declared need can be said never to fit', () => {
  const small = room({ processBytes: 80, bestBytes: 100, empty: true });
  expect(bases.map((basis) => judgeFit({ bytes: 101, basis }, 0, small))).toEqual([
    { cause: 'never_fits', needBytes: 101, roomBytes: 100 },
    80,
    80,
  ]);
});

test('a host that is short bars an empty worker, unless the need is only an estimate', () => {
  const short = room({ systemBytes: 50, empty: true });
  const deferral = { cause: 'system_memory', needBytes: 100, roomBytes: 50 };
  expect(bases.map((basis) => judgeFit({ bytes: 100, basis }, 0, short))).toEqual([deferral, deferral, 50]);
});

test('a job that would outlast the run is deferred, whatever its memory', () => {
  const light: Need = { bytes: 0, basis: 'shared' };
  expect(judgeFit(light, 500, room({ leftMs: 500 }))).toBe(0);
  expect(judgeFit(light, 501, room({ leftMs: 500 }))).toEqual({ cause: 'time', needMs: 501, leftMs: 500 });
  expect(judgeFit(light, 0, room({ leftMs: -1 }))).toEqual({ cause: 'time', needMs: 0, leftMs: 0 });
});

test('a light job always fits, an estimate never bars an empty worker, and no more is set aside than there is', async () => {
  const left = fc.integer({ min: -100, max: 1000 });
  const needs = fc.record({ bytes: fc.nat(1000), basis: fc.constantFrom(...bases) });
  const rooms = fc
    .record({ processBytes: left, systemBytes: left, bestBytes: left, empty: fc.boolean() })
    .map(room);
  await fc.assert(
    fc.property(needs, rooms, (need, room) => {
      expect(judgeFit({ ...need, bytes: 0 }, 0, room)).toBe(0);
      const verdict = judgeFit(need, 0, room);
      if (room.empty && need.basis === 'shared') expect(verdict).toBeTypeOf('number');
      if (typeof verdict !== 'number') return;
      expect(verdict).toBeLessThanOrEqual(Math.max(0, Math.min(room.processBytes, room.systemBytes)));
      if (!room.empty) expect(verdict).toBe(need.bytes);
    }),
    { seed: 1, numRuns: 500 },
  );
});
