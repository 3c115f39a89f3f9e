import { install, slotsPerWorker, withFleet } from '../fleet/fleet.ts';
import { faultsOf, peakOf, steadyStateOf } from '../fleet/spans.ts';
import { range } from '../harness/timing.ts';
import { type Row, scaled } from './row.ts';

const costs = [1, 2, 3, 5, 8];

/** The same every time, with no short cycle for a budget to fall into step with. */
const costOf = (n: number) => costs[Math.floor(Math.abs(Math.sin(n + 1)) * 1e6) % costs.length] as number;

/** How much of a budget is in use, as the handlers see it, while it is all that holds jobs back. */
export const budget: Row = {
  systems: ['weir'],
  figures: {
    mean: { title: 'Budget in use, 4 workers, mean', unit: '%', targets: [{ atLeast: 95 }] },
    peak: { title: 'Budget in use, 4 workers, peak', unit: '%', targets: [{ atMost: 100 }] },
  },
  prepare: install,
  measure: (trial) =>
    withFleet({ url: trial.url, workers: 4 }, async ({ weir, jobs, completion, spans }) => {
      const inputs = range(scaled(2000, trial)).map((n) => ({ n, ms: 50, cost: costOf(n) }));
      await weir.enqueueMany(jobs.timed, inputs, { queue: 'budgeted', costUnits: (input) => input.cost });
      await completion(inputs.length);

      const ran = spans();
      const [mean, peak] = [steadyStateOf(ran).meanCost, peakOf(ran)];
      const faults = faultsOf(ran, inputs.length, slotsPerWorker);
      if (peak > jobs.budget) faults.push(`${peak} units ran at once under a budget of ${jobs.budget}`);
      return { values: { mean: (100 * mean) / jobs.budget, peak: (100 * peak) / jobs.budget }, faults };
    }),
};
