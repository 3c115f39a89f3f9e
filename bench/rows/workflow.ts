import { createStepReferee, stepsPerRun } from '../harness/step-referee.ts';
import { fromCallers, timeUntilCounted } from '../harness/timing.ts';
import { slots } from '../harness/workloads.ts';
import { loadEngine } from '../systems/index.ts';
import { type Row, scaled } from './row.ts';

/** From the first call that starts a run until the database shows the last one as complete. */
export const workflow: Row = {
  systems: ['weir', 'dbos', 'dbos-queue'],
  longestSeconds: 60,
  figures: {
    rate: {
      title: 'Workflow steps, runs of 5',
      unit: 'steps/s',
      targets: [{ atLeast: 5, peers: ['dbos', 'dbos-queue'], of: 'the faster DBOS' }],
    },
  },
  async measure(trial) {
    const runs = scaled(2000, trial);
    const { step, allRan, faults } = createStepReferee(runs);
    const engine = await loadEngine(trial.system);
    const { start, countCompleted } = await engine.open(trial.url, step, trial.overrides);

    // Counting only whole runs would slight an engine that advances them all together, so the cap is a far one.
    const work = () => Promise.all([fromCallers(slots, runs, start), allRan]);
    const capSeconds = trial.capSeconds + 60 * trial.scale;
    const { seconds, counted, capped } = await timeUntilCounted(work, countCompleted, runs, capSeconds);
    if (counted !== runs) faults.add(`${counted} of ${runs} runs completed`);
    return { values: { rate: (counted * stepsPerRun) / seconds }, capped, faults: [...faults] };
  },
};
