// The process that keeps the blocked group's only slot taken, with a job that never ends.
import { readTask } from '../harness/launch.ts';
import { loadQueue } from '../systems/index.ts';
import type { Trial } from './row.ts';

const { system, url } = readTask<Trial>();
const queue = await loadQueue(system);
await queue.hold?.(url, () => new Promise(() => process.send?.('holding')));
