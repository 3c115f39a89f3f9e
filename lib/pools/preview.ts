import { planSlots, type QueueLoad, slotsNeeded } from './plan.ts';
import type { PoolRecord } from './records.ts';
import { type PoolTuning, resolveTuning } from './settings.ts';
import { type Strategy, strategies } from './shares.ts';
import { decideSize } from './size.ts';
import { sumShares } from './status.ts';
import type { PoolHost, PoolPreview } from './types.ts';

/** What the supervisors would settle on under new bounds, by their own functions on the loads they published. */
export function previewPool(
  { config, override, hosts }: PoolRecord,
  bounds: Partial<PoolTuning>,
): PoolPreview {
  const sized = hosts.map((host) => {
    const tuning = resolveTuning([config, host.flags, { ...override, ...bounds }], host.cores);
    const workers = settledSize(host, tuning);
    return { workers, slots: workers * host.concurrency, queues: host.queues };
  });
  const sharesBy = (strategy: Strategy) =>
    sumShares(sized.map(({ slots, queues }) => planSlots(strategy, slots, queues).shares));
  return {
    workers: sized.reduce((sum, { workers }) => sum + workers, 0),
    slots: sized.reduce((sum, { slots }) => sum + slots, 0),
    queues: mergeLoads(hosts.flatMap((host) => host.queues)),
    shares: Object.fromEntries(strategies.map((each) => [each, sharesBy(each)])) as PoolPreview['shares'],
  };
}

/** A host's size once the idle grace has passed. Memory and connections count only where they already hold the pool back. */
function settledSize(host: PoolHost, { minWorkers, maxWorkers }: PoolTuning): number {
  return decideSize({
    now: 0,
    workers: Math.min(host.size, maxWorkers),
    minWorkers,
    maxWorkers,
    concurrency: host.concurrency,
    idleGraceMs: 0,
    slotsNeeded: slotsNeeded(host.queues),
    roomForWorkers: host.limitedBy === 'memory' || host.limitedBy === 'connections' ? 0 : maxWorkers,
    neededAt: new Map(),
  }).workers;
}

/** Every host sees the same waiting jobs, so backlogs are not added up; each has its own part of the demand. */
function mergeLoads(loads: QueueLoad[]): QueueLoad[] {
  const merged = new Map<string, QueueLoad>();
  for (const load of loads) {
    const { backlog = 0, demand = 0, meanRuntimeMs = null } = merged.get(load.name) ?? {};
    merged.set(load.name, {
      ...load,
      backlog: Math.max(backlog, load.backlog),
      demand: demand + load.demand,
      meanRuntimeMs: meanRuntimeMs ?? load.meanRuntimeMs,
    });
  }
  return [...merged.values()];
}
