import { drains } from './drain.ts';
import { enqueues } from './enqueue.ts';
import { latency } from './latency.ts';
import { workflow } from './workflow.ts';

/** Every row, by the name that `--rows` takes. */
export const rows = { ...drains, ...enqueues, latency, workflow };
