import { setTimeout as sleep } from 'node:timers/promises';
import { install, withFleet } from '../fleet/fleet.ts';
import { cpuMilliseconds, residentMegabytes } from '../fleet/usage.ts';
import { startProxy } from '../harness/proxy.ts';
import { now } from '../harness/timing.ts';
import type { Row } from './row.ts';

/** Start-up's last queries are over by then. */
const settleMs = 25_000;
/** Twice the interval of the workers' own polls. It also takes in V8's one clean-up of the supervisor, at 30 s. */
const watchMs = 120_000;

/** What a supervisor and four workers use when there are no jobs. */
export const idle: Row = {
  systems: ['weir'],
  runs: 1,
  longestSeconds: 145,
  figures: {
    memory: { title: 'Idle worker, the largest of 4', unit: 'MB', targets: [{ atMost: 100 }] },
    cpu: { title: 'Idle supervisor and 4 workers, CPU', unit: '% of a core', targets: [{ atMost: 1 }] },
    queries: { title: 'Idle supervisor and 4 workers', unit: 'queries/s', targets: [{ atMost: 5 }] },
  },
  prepare: install,
  async measure({ url, scale }) {
    let statements = 0;
    const throughProxy = await startProxy(url, { onStatement: () => statements++ });
    return withFleet(
      { url, workers: 4, workersUrl: throughProxy(url) },
      async ({ supervisorPid, workerPids }) => {
        const workers = await workerPids();
        const read = () => ({ at: now(), cpu: cpuMilliseconds([supervisorPid, ...workers]), statements });
        await sleep(settleMs * scale);
        const before = read();
        await sleep(watchMs * scale);
        const after = read();

        const ms = after.at - before.at;
        const values = {
          memory: Math.max(...workers.map(residentMegabytes)),
          cpu: (100 * (after.cpu - before.cpu)) / ms,
          queries: (1000 * (after.statements - before.statements)) / ms,
        };
        return {
          values,
          faults: before.statements > 0 ? [] : ['the proxy saw no statement, even at start-up'],
        };
      },
    );
  },
};
