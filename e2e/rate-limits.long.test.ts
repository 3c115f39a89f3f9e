import { expect, test } from 'vitest';
import { saturateRates } from './support/scripted/saturate-rates.ts';

test('over a whole run on four workers, a saturated rate is 95% used and never passed', async () => {
  for (const gate of await saturateRates({ units: 200, per: 20_000 }, 5)) {
    await expect.poll(() => gate.shareUsed(0, 5), { timeout: 200_000, interval: 2000 }).toBeGreaterThan(0);
    expect(gate.shareUsed(0, 5)).toBeGreaterThanOrEqual(0.95);
    expect(gate.fullestWindow()).toBeLessThanOrEqual(200);
    expect(gate.workersUsed()).toBe(4);
  }
});
