import type { RecordedError } from '../jobs/types.ts';

/** The orders that causes are listed in: by failed jobs, or by the latest failure. */
export const causeOrders = ['most', 'latest'] as const;
export type CauseOrder = (typeof causeOrders)[number];

/** One way in which a handler fails. */
export interface Cause {
  id: string;
  name: string;
  queue: string;
  /** The start of the latest failure's message. */
  message: string;
  /** Those that are failed now. */
  jobs: number;
  firstSeenAt: Date;
  lastSeenAt: Date;
  /** The releases whose workers saw the first and the latest failure. */
  firstRelease: string | null;
  lastRelease: string | null;
}

/** A cause, and how many jobs failed of it in each equal part of the range, retried ones included. */
export interface CauseSummary extends Cause {
  trend: number[];
}

/** A cause with its history and an example. */
export interface CauseDetail extends Cause {
  /** Null once none of its jobs is failed. */
  latest: { jobId: string; error: RecordedError | null } | null;
  bucketMs: number;
  points: { at: Date; failedPerMinute: number }[];
  changes: { at: Date; label: string }[];
}
