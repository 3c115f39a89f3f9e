import { setImmediate } from 'node:timers/promises';
import { blockedNumber, type Payload, slots, type Workload } from './workloads.ts';

/** The handler that every system runs. It does no work, but watches from inside for a broken rule. */
export function createReferee(workload: Workload, size: number) {
  const runs = new Uint8Array(size);
  const runningByGroup = new Uint32Array(workload.groups ?? 1);
  const faults = new Set<string>();
  let running = 0;
  let unrun = size;
  let finish: (lastJobId: string) => void;
  const allRan = new Promise<string>((resolve) => {
    finish = resolve;
  });

  async function handler({ n }: Payload, jobId: string): Promise<void> {
    if (n === blockedNumber) return void faults.add('a blocked job ran');
    const group = n % runningByGroup.length;
    const neighbours = runningByGroup[group] as number;
    runningByGroup[group] = neighbours + 1;
    if (++running > slots) faults.add(`more than ${slots} jobs ran at once`);
    if (workload.groups && neighbours > 0) faults.add('two jobs of one group ran at once');

    // A job that never yields could overlap with nothing. Under a group limit it lasts a turn of the event loop.
    await (workload.groups ? setImmediate() : undefined);

    running--;
    runningByGroup[group] = (runningByGroup[group] as number) - 1;
    if (runs[n]) return void faults.add('a job ran twice');
    runs[n] = 1;
    if (--unrun === 0) finish(jobId);
  }

  return { handler, allRan, faults };
}
