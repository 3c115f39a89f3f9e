import type { QueueLoad } from './plan.ts';
import type { PoolTuning } from './settings.ts';
import type { Shares, Strategy } from './shares.ts';
import type { SizeReason } from './size.ts';

/** What a supervisor publishes about one of its pools. */
export interface HostState extends PoolTuning {
  concurrency: number;
  memoryLimitBytes: number | null;
  /** What this host's command line set. */
  flags: Partial<PoolTuning>;
  cores: number;
  /** The workers it means to have; some may still be starting. */
  size: number;
  /** The workers that demand and floors call for, whatever the bounds. */
  workersWanted: number;
  /** What keeps it from having them. */
  limitedBy: 'maximum' | 'memory' | 'connections' | null;
  /** Null where there is no trustworthy reading. */
  freeMemoryBytes: number | null;
  /** In the order that `priority` serves them. */
  queues: QueueLoad[];
  shares: Shares;
  floors: Shares;
  /** A rolling restart is under way. */
  restarting: boolean;
  /** Why the last worker could not start, until one does. */
  startError: string | null;
}

export type DecisionReason =
  SizeReason | 'bounds' | 'started' | 'stopped' | 'restart' | 'recycled' | 'start_failed';

/** A change to a pool on one host, or a change that could not be made. */
export interface PoolDecision {
  at: Date;
  host: string;
  fromWorkers: number;
  toWorkers: number;
  minWorkers: number;
  maxWorkers: number;
  reason: DecisionReason;
  message: string;
}

/** Why a worker is leaving a handler's jobs for later. */
export type Deferral =
  /** `never_fits`: its declared memory does not fit even a fresh, empty worker, or the whole host. */
  | { cause: 'process_memory' | 'system_memory' | 'never_fits'; needBytes: number; roomBytes: number }
  | { cause: 'time'; needMs: number; leftMs: number };

export interface PoolWorker {
  id: string;
  /** The `id` of its `PoolHost`; null for a worker of `startWorker`. */
  hostId: string | null;
  host: string;
  pid: number;
  release: string;
  /** Whether that release sets the defaults. */
  currentRelease: boolean;
  startedAt: Date;
  /** It is finishing its jobs and takes no more. */
  draining: boolean;
  memoryBytes: number | null;
  concurrency: number;
  /** Its running jobs; at most `concurrency`, the oldest first. */
  jobs: { id: string; name: string; queue: string; since: Date }[];
  deferred: Record<string, Deferral>;
}

export interface PoolHost extends HostState {
  id: string;
  host: string;
  pid: number;
  startedAt: Date;
  /** Names and patterns. */
  serves: string[];
}

export interface PoolStatus {
  name: string;
  /** It stands for the workers of `startWorker`, which no supervisor sizes or restarts. */
  readOnly: boolean;
  /** Names and patterns: those that it serves now or, while nothing runs it, the config's. */
  queues: string[];
  /** For each host, but for flags that only some have. A null maximum is one worker for each core. */
  minWorkers: number;
  maxWorkers: number | null;
  strategy: Strategy;
  concurrency: number;
  defaults: { minWorkers: number; maxWorkers: number | null; strategy: Strategy };
  override: Partial<PoolTuning>;
  overrideUntil: Date | null;
  overrideNote: string | null;
  version: number;
  hosts: PoolHost[];
  /** Those that are draining come last. */
  workers: PoolWorker[];
  /** Of the workers that are not draining. */
  slots: { inUse: number; total: number };
  /** Slots by queue, summed over the hosts. */
  shares: Shares;
  /** Running jobs by queue. */
  running: Shares;
  /** The latest, newest first. */
  decisions: PoolDecision[];
}

/** A pool in one line. Its figures are summed over its hosts, with their flags worked in. */
export interface PoolSummary extends Pick<PoolStatus, 'name' | 'readOnly' | 'queues' | 'slots'> {
  hosts: number;
  /** Those that take jobs. */
  workers: number;
  /** Null while no supervisor runs it. */
  bounds: Pick<PoolTuning, 'minWorkers' | 'maxWorkers'> | null;
  /** Several if the hosts' flags differ. */
  strategies: Strategy[];
  limitedBy: HostState['limitedBy'];
}

/** What each strategy would give on today's backlog, within some bounds. */
export interface PoolPreview {
  workers: number;
  slots: number;
  queues: QueueLoad[];
  shares: Record<Strategy, Shares>;
}

/** A pool's size over a range, summed over its hosts. Each point holds until the next. */
export interface PoolHistory {
  points: { at: Date; workers: number; minWorkers: number; maxWorkers: number }[];
  changes: { at: Date; label: string }[];
}
