import type { JobOutput } from '../logs/types.ts';
import type { UnknownOutcome } from '../once/types.ts';
import type { Deferral } from '../pools/types.ts';

export const jobStates = ['scheduled', 'waiting', 'running', 'completed', 'failed', 'cancelled'] as const;
export type JobState = (typeof jobStates)[number];

/** Whether a job in this state has ended. */
export const isFinished = (state: JobState): boolean =>
  state === 'completed' || state === 'failed' || state === 'cancelled';

/** What can be done to jobs. */
export const jobVerbs = ['retry', 'cancel', 'delete'] as const;
export type JobVerb = (typeof jobVerbs)[number];

/** How one run of a job ended. Only `failed` and `timeout` spend an attempt. */
export type AttemptOutcome =
  'completed' | 'failed' | 'timeout' | 'snoozed' | 'cancelled' | 'interrupted' | 'crashed';

/** What a handler threw, cleaned and truncated. */
export interface RecordedError {
  name: string;
  message: string;
  stack?: string;
}

export interface Attempt {
  outcome: AttemptOutcome | 'running';
  error: RecordedError | null;
  readyAt: Date;
  startedAt: Date;
  finishedAt: Date | null;
  /** Host and process id. */
  worker: string | null;
}

/** A job as lists show it: no input, result or stack. */
export interface JobSummary {
  id: string;
  name: string;
  queue: string;
  group: string | null;
  state: JobState;
  priority: number;
  costUnits: number;
  tags: string[];
  spentAttempts: number;
  maxAttempts: number;
  createdAt: Date;
  /** When it last became, or will next become, ready to start. */
  readyAt: Date;
  startedAt: Date | null;
  finishedAt: Date | null;
  /** The start of the message that a failed job ended with. */
  lastError: string | null;
}

export interface Job extends JobSummary, JobOutput {
  input: unknown;
  result: unknown;
  concurrencyLimit: number | null;
  /** The workflow or machine run that it is a step of, or that pays for it. */
  run: { id: string; kind: 'workflow' | 'machine'; name: string } | null;
  batchId: string | null;
  /** The at-most-once calls that stop it until someone says how they ended. */
  unknownOutcomes: UnknownOutcome[];
  /** The id of its cause, if it is failed. */
  cause: string | null;
  /** Whether its input may be edited. */
  editable: boolean;
  attempts: Attempt[];
}

export type WaitReason =
  | 'scheduled'
  | 'queue_paused'
  | 'group_paused'
  | 'queue_budget'
  | 'group_budget'
  | 'concurrency_limit'
  | 'rate_limit'
  | 'run_paused'
  | 'run_over_budget'
  | 'reserved'
  | 'exceeds_budget'
  | 'memory'
  | 'no_handler'
  | 'no_worker'
  | 'pool_full'
  | 'next_in_line'
  | 'not_waiting';

/** Why a job has not started. */
export interface Explanation {
  reason: WaitReason;
  message: string;
  /** The queue, group or pool whose settings hold it back, if any. */
  blocker: { scope: 'queue' | 'group' | 'pool'; name: string } | null;
  /** The figures, if every worker that could take it is deferring it. */
  deferral?: Deferral;
  /** Set if the pool is full and its maximum keeps it from growing. */
  atMaximum?: true;
  /** If a rate limit holds it back: the time until that has room for it. */
  roomInMs?: number;
  /** The paused or held run that it belongs to. */
  run?: { id: string; kind: 'workflow' | 'machine' };
}

/** One page of any list. */
export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

/** A page of jobs. */
export interface JobPage extends Page<JobSummary> {
  /** Set if the page ended early, at the bound on its search: how many jobs it looked at. */
  searched?: number;
}

/** Values to offer for a filter, from a sample of jobs. */
export interface JobSuggestions {
  tags: string[];
  /** As `path=value`. */
  inputs: string[];
}

/** Part of a reading that counts waiting jobs. */
export interface WaitingAge {
  /** How long ago they were counted. Only with thousands of groups waiting; otherwise the count is live. */
  waitingAgeMs?: number;
}

/** How many jobs are in each state. */
export type JobCounts = Record<JobState, number> & WaitingAge;
