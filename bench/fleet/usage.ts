// Reads Linux's /proc: `ps` gives CPU time only to the second.
import { readdirSync, readFileSync } from 'node:fs';

/** A process's resident memory, in MB. */
export function residentMegabytes(pid: number): number {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

/** The CPU time that the threads of these processes have had, in milliseconds. */
export function cpuMilliseconds(pids: number[]): number {
  const threads = pids.flatMap((pid) =>
    readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`),
  );
  return threads.reduce(
    (sum, thread) => sum + Number.parseInt(readFileSync(`${thread}/schedstat`, 'utf8'), 10) / 1e6,
    0,
  );
}
