import type { Hints, ResolvedHints } from '../jobs/hints.ts';
import type { AttemptOutcome, RecordedError } from '../jobs/types.ts';
import type { EncodedMove } from '../runs/move.ts';
import type { Snapshot } from '../runs/snapshot.ts';

/** How a worker must treat a job; see `weir.job_mode`. */
export type JobMode = 'run' | 'prepare' | 'apart' | 'alone';

/** One of a worker's two leases. */
export type Channel = 0 | 1;

/** A job that completed. Times are on the sender's monotonic clock. */
export interface Completion {
  id: number;
  outcome: 'completed';
  startedAt: number;
  endedAt: number;
  /** JSON. */
  result: string;
  /** What a run's own job has to tell its run. */
  move?: EncodedMove;
}

/** Any other way in which a job leaves a worker. Without `startedAt` it leaves no attempt on record. */
export interface Settlement {
  id: number;
  outcome: Exclude<AttemptOutcome, 'completed'> | 'released' | 'prepared';
  startedAt?: number;
  endedAt?: number;
  error?: RecordedError;
  /** How long to wait before the next run. Without it the job keeps its place in line. */
  delayMs?: number;
  /** Fail the job whatever attempts it has left. */
  permanent?: boolean;
  /** The job's schema or hints refused its input. */
  badInput?: boolean;
  hints?: ResolvedHints;
}

/** What a worker reports about one job. */
export type Report = Completion | Settlement;

/** The memory that a worker's next jobs may take, in megabytes. */
export interface MemoryAppetite {
  /** By handler, what one job takes. Null leaves the handler out of the claim. */
  needs: (number | null)[];
  processRoom: number;
  /** Before what other workers on the host have promised. Null where it does not count. */
  hostRoom: number | null;
  /** What the jobs it already holds have yet to take. */
  promised: number;
}

/** What a worker can take on. Lists by handler are in the order in which it registered them. */
export interface Appetite extends MemoryAppetite {
  modes: JobMode[];
  /** By handler; see `weir.job_weight`. */
  weights: number[];
  /** Slots that are free now. */
  slots: number;
  /** The total weight it can start soon. */
  capacity: number;
  /** By queue, the weight it holds less that queue's share. */
  leads: Record<string, number>;
  /** By queue, the part of the capacity that is kept for it. */
  floors: Record<string, number>;
  /** Jobs whose handlers it has yet to call; needed only after a reply that said `starting`. */
  unstarted?: number[];
}

/** Claimed jobs. The arrays after `chains` have one entry for each job, in the chains' order. */
export interface Claimed {
  /** The jobs of a chain must run one after another; see `weir.chain_length`. */
  chains: [queue: string, name: string, group: string, ids: number[]][];
  waitedMs: number[];
  inputs: unknown[];
  /** By id, the enqueue options of the jobs that are to be prepared and not run. */
  unprepared: Record<number, Hints> | null;
  /** By id, for the jobs that have any. */
  spentAttempts: Record<number, number> | null;
  crashes: Record<number, number> | null;
  runIds: Record<number, string> | null;
  traceparents: Record<number, string> | null;
  /** Those runs as they are now; see `weir.load_small_runs`. */
  runs: Snapshot[] | null;
  /** The jobs that must free a unique key before they start. */
  uniqueKeys: Record<number, true> | null;
}

/** The answer to an exchange. */
export type Reply =
  | {
      status: 'applied';
      version: number;
      jobs: Claimed | null;
      /** More may fit if the worker asks again. */
      more: boolean;
      /** Lanes are still catching up with arrivals or due jobs. */
      unsynced: boolean;
      /** A rate limit waits to hear that some of its jobs have started; see `weir.count_starts`. */
      starting: boolean;
      cancelled: number[];
      /** Megabytes; see `MemoryAppetite`. */
      promisedByOthers: number;
      /** How long the exchange waited for the admission lock. */
      lockWaitMs: number;
      nextDueMs: number | null;
    }
  /** An earlier request was applied and its reply lost. `kept` is what the worker held then and still does. */
  | { status: 'replayed'; version: number; jobs: Claimed | null; kept: number[] }
  /** The worker has been retired, and its jobs belong to others. */
  | { status: 'lost' };
