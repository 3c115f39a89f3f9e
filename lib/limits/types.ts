import type { WaitingAge } from '../jobs/types.ts';

export type Scope = 'queue' | 'group';

/** No window of `per` milliseconds holds starts that cost more than `units` together. */
export interface RateLimit {
  units: number;
  per: number;
}

/** Null is no limit. */
export interface Limits {
  costBudget: number | null;
  concurrencyLimit: number | null;
  rateLimit: RateLimit | null;
}

/** What queues and groups have in common: the limits in force, where they come from, and their use. */
export interface LimitedStatus extends Limits, WaitingAge {
  name: string;
  waiting: number;
  running: number;
  costInUse: number;
  /** The units started in the rate limit's current window. 0 with no limit, and for a pattern. */
  rateInUse: number;
  /** While a rate limit holds back its oldest job: how many jobs of that cost it lets start in a minute. */
  throttledPerMinute: number | null;
  paused: boolean;
  pausedUntil: Date | null;
  pauseNote: string | null;
  /** What would apply without this name's override. */
  defaults: Limits;
  /** The pattern, such as `tenant:*`, that the defaults or the pause come from. */
  pattern: string | null;
  override: Partial<Limits>;
  overrideUntil: Date | null;
  overrideNote: string | null;
  /** Pass it as `ifVersion` to get a conflict in place of overwriting someone else's edit. */
  version: number;
}

/** What a budget, or a rate of as many units, would do to the jobs that are waiting now. */
export interface BudgetPreview {
  /** Waiting jobs that cost more than the whole of it. */
  tooCostly: number;
  /** The count was scaled up from a sample. */
  estimated: boolean;
  /** The least that all the others cost together. */
  leastCost: number;
}
