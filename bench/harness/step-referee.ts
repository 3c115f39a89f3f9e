import { slots } from './workloads.ts';

/** How many steps each run has. */
export const stepsPerRun = 5;

/** The step that every engine runs. It is given the result of the step before, and watches for a broken rule. */
export function createStepReferee(runs: number) {
  const stepsDone = new Uint8Array(runs);
  const faults = new Set<string>();
  let running = 0;
  let unfinished = runs;
  let finish: (value?: unknown) => void;
  const allRan = new Promise((resolve) => {
    finish = resolve;
  });

  async function step(run: number, index: number, lastResult: number): Promise<number> {
    const due = stepsDone[run] as number;
    if (index < due) faults.add('a step ran twice');
    if (index > due) faults.add('a step ran before its turn');
    if (lastResult !== index) faults.add('a step was not given the result of the one before');
    if (++running > slots) faults.add(`more than ${slots} steps ran at once`);
    await undefined;
    running--;
    stepsDone[run] = index + 1;
    if (index === stepsPerRun - 1 && --unfinished === 0) finish();
    return index + 1;
  }

  return { step, allRan, faults };
}
