// The process that one run is measured in.
import { rows } from '../rows/index.ts';
import type { Outcome } from '../rows/row.ts';
import { readTask } from './launch.ts';
import type { Plan } from './run.ts';

const trial = readTask<Plan & { url: string }>();
const failed = (error: Error): Outcome => ({ values: {}, faults: [`the run failed: ${error.message}`] });
process.send?.(await rows[trial.row].measure(trial).catch(failed));
