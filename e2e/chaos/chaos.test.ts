import { expect, test } from 'vitest';
import { runChaos } from './run.ts';

const timeout = 420_000;

test('a short chaos run loses nothing and passes no limit', { timeout }, async () => {
  const { findings, reached, faults } = await runChaos({ seed: 3, jobs: 5000, faults: 12, seconds: 6 });
  expect(findings).toEqual([]);
  expect(reached).toBeGreaterThan(50);
  expect(faults).toHaveProperty('Postgres killed');
});

test('the checker finds planted bugs', { timeout }, async () => {
  const plant = ['overspend', 'lose', 'uncharged', 'miscount'] as const;
  const { findings } = await runChaos({ seed: 1, jobs: 3000, faults: 0, seconds: 1, plant: [...plant] });
  for (const finding of [
    /groups tenant:\d costBudget was/,
    /job lost/,
    /maxCostUnits was/,
    /count wrong: failed/,
  ]) {
    expect(findings).toContainEqual(expect.stringMatching(finding));
  }
});
