import type { Queryable } from '../db/connect.ts';
import { readRecords } from './records.ts';
import { readStatuses } from './status.ts';
import type { PoolStatus, PoolSummary } from './types.ts';

const shownPools = 50;

/** A pool in one line. */
export function summarise({
  name,
  readOnly,
  queues,
  slots,
  strategy,
  hosts,
  workers,
}: PoolStatus): PoolSummary {
  const total = (bound: 'minWorkers' | 'maxWorkers') => hosts.reduce((sum, host) => sum + host[bound], 0);
  const inForce = hosts.length > 0 || readOnly ? hosts.map((host) => host.strategy) : [strategy];
  const limits = hosts.map((host) => host.limitedBy);
  return {
    name,
    readOnly,
    queues,
    slots,
    hosts: readOnly ? new Set(workers.map(({ host }) => host)).size : hosts.length,
    workers: workers.filter((worker) => !worker.draining).length,
    bounds: hosts.length > 0 ? { minWorkers: total('minWorkers'), maxWorkers: total('maxWorkers') } : null,
    strategies: [...new Set(inForce)],
    limitedBy:
      (['memory', 'connections', 'maximum'] as const).find((limit) => limits.includes(limit)) ?? null,
  };
}

/** The pools, for the overview. */
export async function readPoolSummaries(sql: Queryable): Promise<PoolSummary[]> {
  return (await readStatuses(sql, await readRecords(sql, { limit: shownPools }), 0)).map(summarise);
}
