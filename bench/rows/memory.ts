import { install, withFleet } from '../fleet/fleet.ts';
import { residentMegabytes } from '../fleet/usage.ts';
import { quantile, range } from '../harness/timing.ts';
import { type Row, scaled } from './row.ts';

const waves = 100;

/** One worker's resident memory while 5 million jobs pass through it. */
export const memory: Row = {
  systems: ['weir'],
  runs: 1,
  longestSeconds: 600,
  figures: {
    early: { title: 'Busy worker, second million jobs', unit: 'MB' },
    late: { title: 'Busy worker, fifth million jobs', unit: 'MB' },
    growth: { title: 'Busy worker, fifth ÷ second', unit: 'times', targets: [{ atMost: 1.1 }] },
  },
  prepare: install,
  measure: (trial) =>
    withFleet({ url: trial.url, workers: 1 }, async ({ weir, jobs, completion, workerPids }) => {
      const [pid] = await workerPids();
      const perWave = scaled(5_000_000 / waves, trial);
      const samples: number[] = [];
      for (const wave of range(waves)) {
        await weir.enqueueMany(
          jobs.empty,
          range(perWave, wave * perWave).map((n) => ({ n })),
        );
        // One wave stays ahead, so that the worker never rests.
        await completion(wave * perWave);
        if ((await workerPids()).join() !== String(pid)) throw new Error('the worker was replaced');
        samples.push(residentMegabytes(pid as number));
      }
      await completion(waves * perWave);

      // In the first fifth the heap is still growing to its working size.
      const fifth = (index: number) =>
        quantile(samples.slice((waves * index) / 5, (waves * (index + 1)) / 5), 0.5);
      return { values: { early: fifth(1), late: fifth(4), growth: fifth(4) / fifth(1) }, faults: [] };
    }),
};
