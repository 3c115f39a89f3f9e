import { DBOS } from '@dbos-inc/dbos-sdk';
import { stepsPerRun } from '../harness/step-referee.ts';
import { range } from '../harness/timing.ts';
import { slots } from '../harness/workloads.ts';
import { openCounter } from './counter.ts';
import type { Engine, Overrides, Step } from './index.ts';

/** Launches DBOS with tracing off. Calling `start` runs a whole workflow. */
export async function launchDbos(url: string, step: Step, { maxPoolSize = slots + 2 }: Overrides) {
  const steps = range(stepsPerRun).map((index) =>
    DBOS.registerStep((run: number, last: number) => step(run, index, last), { name: `step${index}` }),
  );
  const workflow = DBOS.registerWorkflow(
    async (run: number) => {
      let result = 0;
      for (const next of steps) result = await next(run, result);
      return result;
    },
    { name: 'bench' },
  );

  DBOS.setConfig({
    name: 'bench',
    systemDatabaseUrl: url,
    systemDatabasePoolSize: maxPoolSize,
    tracingEnabled: false,
    enableOTLP: false,
    logLevel: 'error',
  });
  await DBOS.launch();
  const count = await openCounter(url);
  return { start: workflow, countCompleted: () => count(`dbos.workflow_status where status = 'SUCCESS'`) };
}

/** DBOS with no queue: each of the 24 callers runs its workflow directly. */
export const engine: Engine = { open: launchDbos };
