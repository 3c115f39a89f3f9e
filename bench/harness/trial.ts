// The process that one run is measured in.
import { rows } from '../rows/index.ts';
import { readTask } from './launch.ts';
import type { Plan } from './run.ts';

const trial = readTask<Plan & { url: string }>();
process.send?.(await rows[trial.row].measure(trial));
