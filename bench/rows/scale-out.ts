import { install, slotsPerWorker, withFleet } from '../fleet/fleet.ts';
import { faultsOf, steadyStateOf } from '../fleet/spans.ts';
import { range } from '../harness/timing.ts';
import { type Figure, type Outcome, type Row, scaled } from './row.ts';

const fleetSizes = [1, 2, 4, 8];
const jobsPerSlot = 100;

function figuresOf(workers: number): [string, Figure][] {
  const fleet = `${workers} ${workers === 1 ? 'worker' : 'workers'}`;
  return [
    [`busy${workers}`, { title: `Slots busy, ${fleet}`, unit: '%', targets: [{ atLeast: 90 }] }],
    // A starved process stretches its sleeps, which would pass for busy slots; the rate shows that.
    [`rate${workers}`, { title: `20 ms jobs, ${fleet}`, unit: 'jobs/s' }],
  ];
}

/** How busy the slots are, under a queue's and ten groups' limits that never bind. */
export const scaleOut: Row = {
  systems: ['weir'],
  figures: Object.fromEntries(fleetSizes.flatMap(figuresOf)),
  prepare: install,
  async measure(trial) {
    const outcome: Outcome = { values: {}, faults: [] };
    for (const workers of fleetSizes) {
      await withFleet({ url: trial.url, workers }, async ({ weir, jobs, completion, spans }) => {
        const slots = workers * slotsPerWorker;
        const inputs = range(scaled(slots * jobsPerSlot, trial)).map((n) => ({ n, ms: 20, cost: 1 }));
        await weir.enqueueMany(jobs.timed, inputs, {
          queue: 'ample',
          concurrencyGroup: ({ n }) => `ample:${n % 10}`,
        });
        await completion(inputs.length);

        const ran = spans();
        const { meanCost, perSecond } = steadyStateOf(ran);
        outcome.values[`busy${workers}`] = (100 * meanCost) / slots;
        outcome.values[`rate${workers}`] = perSecond;
        outcome.faults.push(...faultsOf(ran, inputs.length, slotsPerWorker));
      });
    }
    return outcome;
  },
};
