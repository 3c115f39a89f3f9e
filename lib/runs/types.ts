import type { RecordedError } from '../jobs/types.ts';

export type RunKind = 'workflow' | 'machine';

/** The statuses that a run ends in. */
export const runEndings = ['completed', 'failed', 'cancelled'] as const;
export type RunEnding = (typeof runEndings)[number];

/** `waiting` is for a signal, an event, a timer, child runs or a step that a deploy removed. */
export const runStatuses = ['running', 'waiting', 'paused', 'over_budget', ...runEndings] as const;
export type RunStatus = (typeof runStatuses)[number];

declare const definition: unique symbol;

/** A run's id. The one that `start` gives remembers its definition, which types the calls that take it. */
export type RunId<Definition = unknown> = string & { readonly [definition]?: Definition };

/** What `start` resolves with. */
export interface Started<Definition = unknown> {
  id: RunId<Definition>;
  /** Whether this call made the run. */
  created: boolean;
}

/** Each limit's name, by the name of what it counts. */
export const limitOf = {
  transitions: 'maxTransitions',
  forEachItems: 'maxForEachItems',
  stateBytes: 'maxStateBytes',
  costUnits: 'maxCostUnits',
  startedWorkflows: 'maxStartedWorkflows',
} as const;

export type Measure = keyof typeof limitOf;
export type LimitName = (typeof limitOf)[Measure];

/** What a run may use. A limit may be reached, never passed. */
export interface RunLimits {
  /** Steps entered and `goto`s taken; a whole fan-out is one. Default 10,000. */
  maxTransitions?: number;
  /** The items of one fan-out. Default 10,000. */
  maxForEachItems?: number;
  /** UTF-8 bytes of the state's JSON. Default 4 MiB. */
  maxStateBytes?: number | string;
  /** Each job and each retry, descendants included. Default none. */
  maxCostUnits?: number;
  /** All descendants. Default 1,000. */
  maxStartedWorkflows?: number;
}

/** What a run has used of each limit. A limit is null where there is none. */
export type Budget = Record<Measure, { used: number; limit: number | null }>;

/** Why a run is held. The runs between the one that met the limit and its owner carry the same hold. */
export interface Hold {
  limit: LimitName;
  /** The run whose limit it is, and on which to raise it. */
  ownerId: string;
  /** The run that would have passed it, and the step at which. */
  runId: string;
  step: string | null;
  /** What the work is: a step, its result, a job's retry, or something a handler enqueued or started. */
  cause: 'step' | 'result' | 'retry' | 'handler';
  /** How many jobs or runs it is. */
  items: number;
  /** The limit's value, what had been used of it, and what the work needs. Sizes do not add up: `used` is 0. */
  max: number;
  used: number;
  needed: number;
}

/** Why a run failed. */
export interface RunError extends RecordedError {
  step: string | null;
  /** The job or the child run that failed, if one did. */
  jobId?: string;
  childId?: string;
}

export type StepKind =
  'step' | 'forEach' | 'parallel' | 'startWorkflows' | 'goto' | 'waitForSignal' | 'sleep';

/** `state` is a machine entering one; `rejected` is an event or signal that was not accepted. */
export type TransitionKind = StepKind | 'start' | 'state' | 'rejected' | 'compensate' | 'rewind';

export type TransitionOutcome = RunEnding | 'timed_out';

/** What else there is to say about a transition. */
export interface TransitionDetail {
  /** Where a `goto`, a timeout or a rewind led. */
  to?: string;
  /** The state that a machine left, and the event or the timer that made it. */
  from?: string;
  event?: string;
  payload?: unknown;
  timer?: true;
  /** Why an event was rejected. */
  reason?: string;
  /** The transition that a compensation undoes. */
  undoes?: number;
}

/** How a transition changed the state's top-level keys. With `whole`, `set` is the entire state. */
export interface StateChange {
  whole?: true;
  set?: Record<string, unknown>;
  append?: Record<string, unknown[]>;
  remove?: string[];
}

/** A job's weight as its definition gives it. Null where a function works it out, or there is no group. */
export interface PlannedWork {
  costUnits: number | null;
  group: string | null;
}

/** How many of a fan-out's branches must complete. */
export type Wait = 'all' | 'any' | 'none' | number;

/** A workflow's step without its code. */
export interface StepOutline {
  name: string;
  kind: StepKind;
  /** Of one job, or of all the branches of a `parallel` step. */
  work?: PlannedWork;
  compensates?: boolean;
  into?: string;
  append?: boolean;
  wait?: Wait;
  branches?: string[];
  /** The child workflow's name. */
  workflow?: string;
  /** The step that a `goto` or a signal's timeout leads to. */
  to?: string;
  /** Of a sleep or a signal's timeout. */
  durationMs?: number;
}

/** A machine's state without its code. */
export interface StateOutline {
  name: string;
  final?: RunEnding;
  entry?: PlannedWork;
  on: { event: string; to: string; guarded: boolean }[];
  after?: { delayMs: number; to: string };
}

/** A definition without its code: what a run keeps, and what the dashboard draws. */
export type Outline =
  { kind: 'workflow'; steps: StepOutline[] } | { kind: 'machine'; initial: string; states: StateOutline[] };
