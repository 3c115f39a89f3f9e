import { budget } from './budget.ts';
import { drains } from './drain.ts';
import { enqueues } from './enqueue.ts';
import { idle } from './idle.ts';
import { latency } from './latency.ts';
import { memory } from './memory.ts';
import { scaleOut } from './scale-out.ts';
import { storage } from './storage.ts';
import { workflow } from './workflow.ts';

/** Every row, by the name that `--rows` takes. */
export const rows = {
  ...drains,
  ...enqueues,
  latency,
  workflow,
  budget,
  'scale-out': scaleOut,
  memory,
  idle,
  storage,
};
