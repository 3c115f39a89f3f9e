import type { Run } from './trace.ts';

/** The most cost that started in any window of this length, by the handlers' own clocks. */
export function fullestWindow(runs: Run[], windowMs: number, cost: (run: Run) => number): number {
  let [first, units, most] = [0, 0, 0];
  for (const run of runs) {
    units += cost(run);
    for (; runs[first]!.startedAt <= run.startedAt - windowMs; first++) units -= cost(runs[first]!);
    most = Math.max(most, units);
  }
  return most;
}
