import type { JobState } from '../jobs/types.ts';
import type { RunStatus } from '../runs/types.ts';

/** When a schedule ticks. */
export interface Timing {
  cron: string;
  timezone: string;
}

/** A schedule without its code, as the database knows it. */
export interface ScheduleOutline extends Timing {
  kind: 'job' | 'workflow';
  /** The name of the job or the workflow. */
  target: string;
  overlap: 'skip' | 'allow';
}

/**
 * `skipped` is a tick that found an earlier run unfinished, `failed` one whose input could not be had or was
 * refused, and `requested` a run that an operator asked for and no worker has started yet.
 */
export type TickOutcome = 'fired' | 'skipped' | 'failed' | 'requested';

/** Missed ticks are counted up to this many. */
export const mostMissed = 1000;

/** One entry of a schedule's history. */
export interface Tick {
  id: string;
  scheduledFor: Date;
  recordedAt: Date;
  outcome: TickOutcome;
  /** Who asked for it, if the cron did not. */
  requestedBy: string | null;
  /** The ticks that passed with no worker to fire them, for which this is the one catch-up run. */
  missed: number;
  firstMissedAt: Date | null;
  jobId: string | null;
  runId: string | null;
  /** Where that job or run is now; null once it has been pruned. */
  state: JobState | RunStatus | null;
  error: string | null;
}

/** A schedule as it stands. */
export interface ScheduleStatus extends ScheduleOutline {
  name: string;
  /** The cron in words. */
  description: string;
  paused: boolean;
  pausedUntil: Date | null;
  pauseNote: string | null;
  /** Its next few ticks; none that a pause covers. */
  nextRuns: Date[];
  /** A tick that is well past and that no worker has fired. */
  overdueSince: Date | null;
  lastTick: Tick | null;
  /** The ticks of the last seven days that were missed, as far as its history goes back. */
  missedLately: number;
}
