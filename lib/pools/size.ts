/** Why a pool has the size it has. */
export type SizeReason = 'minimum' | 'maximum' | 'demand' | 'idle' | 'memory' | 'connections';

export interface SizeFacts {
  /** Milliseconds, on any clock. */
  now: number;
  workers: number;
  minWorkers: number;
  maxWorkers: number;
  concurrency: number;
  idleGraceMs: number;
  /** From `slotsNeeded`. */
  slotsNeeded: number;
  /** How many more workers fit in memory. */
  roomForWorkers: number;
  /** How many more the database has connections for. By default, any number. */
  connectionRoom?: number;
  /** From the previous decision; empty at first. */
  neededAt: NeededAt;
}

/** When demand last called for each number of workers. */
export type NeededAt = ReadonlyMap<number, number>;

export interface SizeDecision {
  workers: number;
  /** Null if nothing changes and neither memory nor connections hold the pool back. */
  reason: SizeReason | null;
  neededAt: NeededAt;
}

/** A pool grows at once to what it needs, and lets a worker go when it has not been needed for the whole grace. */
export function decideSize(facts: SizeFacts): SizeDecision {
  const { now, workers, minWorkers, maxWorkers } = facts;
  const needed = Math.min(maxWorkers, Math.ceil(facts.slotsNeeded / facts.concurrency));
  const neededAt = new Map([...facts.neededAt].filter(([, at]) => now - at < facts.idleGraceMs)).set(
    needed,
    now,
  );
  const decide = (size: number, reason: SizeReason | null) => ({ workers: size, reason, neededAt });

  if (workers > maxWorkers) return decide(maxWorkers, 'maximum');
  if (needed > Math.max(workers, minWorkers)) {
    const room = Math.min(facts.roomForWorkers, facts.connectionRoom ?? Number.POSITIVE_INFINITY);
    const fitting = Math.max(minWorkers, workers + Math.max(0, Math.floor(room)));
    if (fitting >= needed) return decide(needed, 'demand');
    return decide(fitting, room < facts.roomForWorkers ? 'connections' : 'memory');
  }
  if (workers < minWorkers) return decide(minWorkers, 'minimum');
  const stillNeeded = Math.max(minWorkers, ...neededAt.keys());
  return stillNeeded < workers ? decide(stillNeeded, 'idle') : decide(workers, null);
}
