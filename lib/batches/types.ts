export const batchStatuses = ['running', 'completed', 'failed', 'cancelled'] as const;

/** `running` while any member is unfinished, and `completed` only if every one completed. */
export type BatchStatus = (typeof batchStatuses)[number];

export const memberStates = ['pending', 'completed', 'failed', 'cancelled'] as const;

/** What a batch counts a member as. `pending` is scheduled, waiting or running. */
export type MemberState = (typeof memberStates)[number];

export const batchEvents = ['onSuccess', 'onFailure', 'onFinish'] as const;
export type BatchEvent = (typeof batchEvents)[number];

interface Tally {
  name: string;
  status: BatchStatus;
  total: number;
  completed: number;
  failed: number;
  /** Members that were deleted before they finished count too. */
  cancelled: number;
}

/** The input of a batch's completion jobs. */
export interface BatchSummary<Context = unknown> extends Tally {
  batchId: string;
  /** The `context` given to `enqueueBatch`, or null. */
  context: Context;
}

/** A job that a batch enqueues when it ends. */
export interface CompletionJob {
  event: BatchEvent;
  name: string;
  /** Null until it has been enqueued. */
  jobId: string | null;
}

/** Jobs that were enqueued together, and how far they are. */
export interface Batch extends Tally {
  id: string;
  /** The name of its members. */
  jobName: string;
  pending: number;
  /** The part of its members that have finished, from 0 to 1. */
  progress: number;
  createdAt: Date;
  /** When it was told to stop. It runs on until the members that had started have ended. */
  cancelledAt: Date | null;
  finishedAt: Date | null;
  completionJobs: CompletionJob[];
}
