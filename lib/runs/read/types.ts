import type { AttemptOutcome, JobState, Page } from '../../jobs/types.ts';
import type {
  Budget,
  Hold,
  Outline,
  RunError,
  RunKind,
  RunStatus,
  TransitionDetail,
  TransitionKind,
  TransitionOutcome,
} from '../types.ts';

/** Enough to name a run and to find it. */
export interface RunRef {
  id: string;
  kind: RunKind;
  name: string;
}

/** A hold, in words too. */
export interface ExplainedHold extends Hold {
  message: string;
  /** The least value of the limit that lets the run go on. */
  leastLimit: number;
}

/** A run as lists show it: no state and no stack. */
export interface RunSummary extends RunRef {
  status: RunStatus;
  /** Only a deploy can move it on: no worker has loaded its name, or the step or state that it needs is gone. */
  stuck: boolean;
  /** The status that it takes once its jobs have stopped and its compensations have run. */
  ending: RunStatus | null;
  /** The step or the machine's state that it is in, or was in last. Null until it has begun. */
  step: string | null;
  parentId: string | null;
  rootId: string;
  /** Until a worker has begun the run, a null limit may only be unknown. */
  budget: Budget;
  hold: ExplainedHold | null;
  /** The start of the message that it failed with. */
  lastError: string | null;
  createdAt: Date;
  updatedAt: Date;
  finishedAt: Date | null;
}

/** All about a run but its state. */
export interface RunDetail extends RunSummary {
  /** Whether a worker has seen it yet. */
  begun: boolean;
  /** Whether the limit that holds it is a workflow's or a machine's. */
  holdOwnerKind: RunKind | null;
  /** A held run may be paused as well. */
  paused: boolean;
  /** A step or state that it needs and that the deployed definition lacks. */
  missing: string | null;
  error: RunError | null;
  /** What it waits for, in a sentence. Null once it has finished. */
  waitingFor: string | null;
  queue: string | null;
  /** How many entries its history has. Rejected events come after the transition that they did not end. */
  lastSeq: number;
  /** The number of its current transition, how many of that one's branches must complete, and how many have. */
  seq: number;
  needed: number;
  done: number;
  /** When its sleep, its wait for a signal or its state's timer ends. */
  wakeAt: Date | null;
  /** Moves on while the run is paused or held. */
  deadlineAt: Date | null;
  /** The definition that it started with. Null if no worker has ever loaded one of its name. */
  outline: Outline | null;
}

/** What `workflows.get` gives. */
export interface WorkflowRun<State = Record<string, unknown>> extends RunDetail {
  state: State;
}

/** What `machines.get` gives. */
export interface MachineRun<Data = Record<string, unknown>, StateName extends string = string>
  extends RunDetail {
  /** Null only while no worker has loaded the definition. */
  state: StateName | null;
  data: Data;
}

/** The run of either kind. */
export type RunOf<Kind extends RunKind> = Kind extends 'workflow' ? WorkflowRun : MachineRun;

/** What lists pick runs by. Names match exactly. */
export interface RunFilter {
  status?: RunStatus;
  name?: string;
  parentId?: string;
}

/** One entry of a run's history. */
export interface Transition extends TransitionDetail {
  /** Its number, from 1. */
  seq: number;
  kind: TransitionKind;
  /** The step, or the machine's state. */
  step: string | null;
  /** Which time the run entered that step, from 1. */
  pass: number;
  /** Null while it lasts. */
  outcome: TransitionOutcome | null;
  /** How many jobs or child runs it is. */
  items: number;
  /** Of its jobs, their retries, what they enqueued and its child runs. */
  cost: number;
  /** The cost of the run up to and including it. */
  total: number;
  enteredAt: Date;
  /** When its work began and ended. A machine may stay in a state long after its entry action. */
  startedAt: Date | null;
  finishedAt: Date | null;
  /** Runs of its jobs that failed, among the first 20 branches and for as long as the jobs are kept. */
  failures: number;
  leftAt: Date | null;
  error: RunError | null;
  /** Its payload is over 4 KB, which lists leave out; the `state` operation gives it. */
  payloadOmitted?: true;
}

/** A run of a branch's job that did not complete it. */
export interface BranchAttempt {
  outcome: AttemptOutcome;
  error: string | null;
  readyAt: Date;
  startedAt: Date;
  finishedAt: Date;
}

/** One job or awaited child of a transition. */
export interface Branch {
  /** Its place, from 0. */
  item: number;
  /** Its name in a `parallel` step. */
  label: string | null;
  /** The item of a `forEach` step, if that is small. */
  value: unknown;
  /** Null for a child, and once the job has been pruned. */
  jobId: string | null;
  child: RunRef | null;
  status: JobState | RunStatus;
  /** Of its job and that job's retries, or of the child's whole tree. */
  cost: number;
  /** Of its latest attempt. */
  startedAt: Date | null;
  finishedAt: Date | null;
  error: string | null;
  /** The last few that did not complete, oldest first, for as long as the job is kept. */
  attempts: BranchAttempt[];
}

export const branchOutcomes = ['open', 'completed', 'failed', 'cancelled'] as const;
export type BranchOutcome = (typeof branchOutcomes)[number];

/** A page of a transition's branches, and how all of them stand. */
export interface BranchPage extends Page<Branch> {
  counts: Record<BranchOutcome, number>;
}

/** What a run has done in one step or state, over all its passes. */
export interface StepTotal {
  step: string;
  passes: number;
  /** The passes that completed. */
  completions: number;
  timeouts: number;
  /** Children included. */
  cost: number;
  /** Of its latest pass. */
  seq: number;
  items: number;
  outcome: TransitionOutcome | null;
  /** How the undoing of its latest pass stands; null if none has begun. */
  compensation: TransitionOutcome | 'running' | null;
}

/** How often a machine has gone from one state to another. */
export interface MoveTotal {
  from: string;
  to: string;
  times: number;
}

/** What the screen of a run polls. */
export interface RunProgress extends RunDetail {
  steps: StepTotal[];
  moves: MoveTotal[];
  /** Its parent, and the runs that its hold and its error name. */
  related: RunRef[];
  /** A job that it waits for, which `jobs.explain` can say more about. */
  awaitedJobId: string | null;
}

/** A value, or only its shape if it is large. */
export interface Excerpt {
  /** Left out if it is large. */
  value?: unknown;
  type: 'array' | 'object' | 'string' | 'other';
  /** Its items, keys or characters. */
  length: number;
  bytes: number;
}

/** What a transition did to one top-level key of the state. Of an appended list, `after` is the new items. */
export type KeyChange = { key: string } & (
  | { change: 'same' | 'added'; after: Excerpt }
  | { change: 'replaced' | 'appended'; before: Excerpt; after: Excerpt }
  | { change: 'removed'; before: Excerpt }
);

/** A transition's effect on the state, in a bounded size. */
export interface StateChanges {
  seq: number;
  keys: KeyChange[];
  /** Keys that did not fit; changed ones are the last to be left out. */
  moreKeys: number;
}

/** The whole state after a transition, and the payload of the event that caused it. */
export interface StateAt {
  seq: number;
  state: Record<string, unknown>;
  payload?: unknown;
}

/** Runs by status. Counting stops at `cap`. */
export interface RunCounts {
  counts: Record<RunStatus, number>;
  cap: number;
}

/** The unfinished runs that have least room. */
export interface NearestRuns {
  items: RunSummary[];
  /** How many are unfinished; there are more if `capped`. */
  unfinished: number;
  capped: boolean;
}

/** The newest definition of a name that a worker has loaded. */
export interface RunDefinition {
  name: string;
  loadedAt: Date;
  outline: Outline;
}
