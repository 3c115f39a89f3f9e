import ms from 'ms';
import { counted, memory } from '../../lib/operations/wording.ts';
import { connectionShare, connectionsPerWorker } from '../../lib/pools/connections.ts';
import type { QueueLoad } from '../../lib/pools/plan.ts';
import type { SizeFacts, SizeReason } from '../../lib/pools/size.ts';

export interface Circumstances extends Omit<SizeFacts, 'neededAt'> {
  /** What was decided. */
  size: number;
  queues: QueueLoad[];
  freeBytes: number | null;
  workerBytes: number;
  /** The handler that calls for another worker although there are slots enough. */
  cramped: string | undefined;
}

/** Why a pool has the size that was decided, for an operator. */
export function describeSize(reason: SizeReason, facts: Circumstances): string {
  const { size, queues, slotsNeeded, concurrency, maxWorkers, cramped } = facts;
  const demand = queues.reduce((sum, queue) => sum + queue.demand, 0);
  const busiest = queues.toSorted((a, b) => b.demand - a.demand)[0];
  const where = busiest?.demand ? `, ${busiest.demand === demand ? '' : 'most '}in ${busiest.name}` : '';
  const work = cramped
    ? `No worker has room under its memoryLimit for another job of "${cramped}".`
    : `${counted(demand, 'job')} running or ready to start${where}.`;
  switch (reason) {
    case 'minimum':
      return `The minimum is ${counted(size, 'worker')}.`;
    case 'maximum':
      return `The maximum is ${counted(size, 'worker')}.`;
    case 'demand':
      if (cramped) return work;
      return slotsNeeded > maxWorkers * concurrency
        ? `${work} That is more than the maximum of ${counted(maxWorkers, 'worker')} can hold.`
        : `${work} That needs ${counted(slotsNeeded, 'slot')}, with those kept for other queues.`;
    case 'idle':
      return `For ${ms(facts.idleGraceMs, { long: true })} the work has needed no more than ${counted(size, 'worker')}.`;
    case 'memory':
      return `${work} Each further worker needs ${memory(facts.workerBytes)}, and ${memory(facts.freeBytes ?? 0)} was free.`;
    case 'connections':
      return `${work} Each further worker needs ${connectionsPerWorker} connections, and pools stop growing when ${connectionShare * 100}% of the database's are spoken for.`;
  }
}
