import { expect, test } from 'vitest';
import { summarise } from './summary.ts';

const runsOf = (row, figure, bySystem, faults = []) =>
  Object.entries(bySystem).flatMap(([system, values]) =>
    [values].flat().map((value) => ({ row, system, values: { [figure]: value }, faults })),
  );
const verdictsOf = (runs) => summarise(runs)[0].verdicts.map(({ result, value }) => [result, value]);

test('compares medians with the best of the peers that the target names', () => {
  const runs = runsOf('latency', 'p50', {
    weir: [9, 1, 0.5],
    graphile: 4,
    'pg-boss': 2,
    'bullmq-postgres': 8,
    'bullmq-redis': 0.5,
  });
  expect(summarise(runs)[0]).toMatchObject({ ratio: 2, cells: { weir: { median: 1, least: 0.5, most: 9 } } });
  expect(verdictsOf(runs)).toEqual([['met', 0.5]]);
});

test('a target can be missed, but not met, while a peer is left out or a rule is broken', () => {
  expect(verdictsOf(runsOf('workflow', 'rate', { weir: 49, dbos: 10 }))).toEqual([['missed', 4.9]]);
  expect(verdictsOf(runsOf('workflow', 'rate', { weir: 50, dbos: 10 }))).toEqual([['unjudged', 5]]);
  const all = { weir: 50, dbos: 10, 'dbos-queue': 5 };
  expect(verdictsOf(runsOf('workflow', 'rate', all))).toEqual([['met', 5]]);
  expect(verdictsOf(runsOf('workflow', 'rate', all, ['a step ran twice']))).toEqual([['unjudged', 5]]);
});

test("the blocked row is also held to Weir's own unblocked rate", () => {
  const blocked = runsOf('blocked', 'rate', { weir: 70, graphile: 7, 'pg-boss': 5 });
  expect(verdictsOf([...blocked, ...runsOf('groups', 'rate', { weir: 100 })])).toEqual([
    ['met', 10],
    ['missed', 0.7],
  ]);
});
