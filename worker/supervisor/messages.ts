import type { RecordedError } from '../../lib/jobs/types.ts';
import type { Hand } from '../../lib/pools/deal.ts';
import type { Renewal } from '../../lib/workers/leases.ts';
import type { ProcessLimits } from '../admission/admission.ts';

/** What a worker process is to do. It arrives as a message, since the URL's password must stay out of `ps`. */
export interface Assignment {
  configPath: string;
  databaseUrl: string;
  pool: string;
  poolHostId: string;
  limits: ProcessLimits;
  /** The handlers that its first claim is for; see `RoomMaker`. */
  firstFor: string[];
  queues: string[];
  concurrency: number;
  /** The supervisor's, which holds even if the config has changed on disk since it started. */
  leaseMs: number;
}

/** A run that is out of time or cancelled, and has not stopped. `startedAt` is on the monotonic clock. */
export interface LateRun {
  id: number;
  attempt: number;
  startedAt: number;
}

export type ToWorker =
  | { type: 'start'; assignment: Assignment }
  | { type: 'notify'; topic: string }
  | { type: 'hand'; hand: Hand }
  /** While it is covered, the supervisor looks for work on its behalf; see `Lookout`. */
  | { type: 'cover'; covered: boolean }
  /** Finish the running jobs, however long they take, and end. */
  | { type: 'retire' }
  /** The same, within the shutdown grace. */
  | { type: 'stop' };

export type FromWorker =
  | { type: 'registered'; workerId: number }
  /** It takes no more jobs, so it needs a replacement. */
  | { type: 'draining'; because?: string }
  | { type: 'failed'; message: string }
  /** Only handlers that ignore their aborts are left: kill it. */
  | { type: 'stuck'; late: LateRun[] };

/** The guard thread has a pipe of its own, because messages to the main thread wait for its event loop. */
export const guardFd = 4;

/** Has V8 give back what loading the code left behind, some 15 MB, within seconds and not after half a minute. */
export const heapFlag = '--gc-memory-reducer-start-delay-ms=3000';

export type ToGuard = Omit<Renewal, 'workerId'>;

export type FromGuard =
  | { type: 'alive' }
  | { type: 'leaseLost' }
  /** The event loop is blocked and a job must stop: kill it. */
  | { type: 'blocked'; culprit: LateRun | undefined }
  /** Written by the main thread as it dies, when there is no time left for a message. */
  | { type: 'uncaught'; error: RecordedError };
