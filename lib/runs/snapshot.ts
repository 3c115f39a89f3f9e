import type { Hints } from '../jobs/hints.ts';
import type { Room } from './budget.ts';
import type { Phase } from './move.ts';
import type { State } from './state.ts';
import type { LimitName, Measure, RunEnding, RunError, RunKind } from './types.ts';

/** Where a run is in its definition, beyond its step. SQL reads `collects`, `listening`, `final`, `stopping` and `unwinding`. */
export interface Position {
  /** Its input has been checked. */
  begun?: true;
  /** The highest transition so far. */
  last: number;
  /** In a workflow, the step that it is in or is to enter. */
  index: number;
  /** The current transition has been entered and not left. A failure leaves this as it was. */
  inside?: true;
  /** How many branches the current transition has and needs. The run's `needed` is only what to wake it at. */
  branches?: { all: number; needed: number };
  /** Those that were still being stopped when the run was retried. Each is rerun once it has stopped. */
  stopping?: number[];
  /** Their results are wanted. */
  collects?: true;
  /** The current transition has a `StateChange` already. */
  changed?: true;
  listening?: true;
  /** A machine has reached a final state. */
  final?: true;
  /** The event that a machine's entry action gave. */
  next?: Message;
  /** How often it has found that the definition lacks what it needs. */
  lacks?: number;
  unwinding?: Unwinding;
  /** The earliest transition that was undone, where a retry starts. */
  rewind?: { seq: number; step: string };
}

/** How far compensation has come. It stays on a finished run if one failed. */
export interface Unwinding {
  as: RunEnding;
  /** Why it is being undone. */
  cause: RunError | null;
  /** Transitions from this one on have been seen to. */
  before?: number;
  failure?: RunError;
}

/** A signal, or a machine's event. */
export interface Message {
  name: string;
  payload: unknown;
}

/** Something that happened to a run's jobs: one was lost or parked, or an operator asked for a retry. */
export interface RunEvent {
  id: string;
  kind: 'lost' | 'parked' | 'retry';
  jobId: string | null;
  /** Why the job that moves the run on failed. */
  error: string | null;
  /** A parked job's branch, if it has one, and what it owes. */
  seq: number | null;
  item: number | null;
  cost: number;
}

/** A branch, as far as the inbox says. */
export interface BranchFacts {
  item: number;
  label: string | null;
}

/** What a run has yet to act on; see `weir.load_inbox`. */
export interface Inbox {
  events?: RunEvent[] | null;
  /** A late one was sent after the run's timer was due. */
  messages?: (Message & { id: string; late: boolean | null })[] | null;
  tally?: {
    open: number;
    completed: number;
    firstLost:
      | (BranchFacts & {
          outcome: RunEnding;
          error: string | null;
          jobId: string | null;
          childId: string | null;
        })
      | null;
  } | null;
  /** What a retry must rerun. A job that has been deleted has no id. */
  missed?:
    | (BranchFacts & { value: unknown; jobId: string | null; cost: number; childId: string | null })[]
    | null;
  /** The open branches that a retry must rerun later, because they have been told to stop. */
  stopping?: number[] | null;
  /** The completed branches of the newest transition that is yet to be undone. */
  undo?:
    | (BranchFacts & { seq: number; step: string; value: unknown; result: unknown; merged: boolean })[]
    | null;
  /** Of the branches that the join waited for, unless they are too large to load. */
  results?: { label: string | null; value: unknown }[] | null;
  resultBytes?: number | null;
  /** For a retry that rewinds. */
  stateBefore?: State;
}

/** A run as `weir.load_runs` gives it; see `runs` in schema.ts. */
export interface Snapshot extends Record<Measure, number>, Record<LimitName, number | null> {
  id: string;
  rootId: string;
  kind: RunKind;
  version: number;
  phase: Phase;
  paused: boolean;
  held: boolean;
  ending: RunEnding | null;
  step: string | null;
  missing: string | null;
  seq: number;
  needed: number;
  done: number;
  undoable: boolean;
  position: Position | null;
  error: RunError | null;
  outlineId: string | null;
  hints: Hints | null;
  traceparent: string | null;
  /** JSON. Null, whatever the type says, in a run that was loaded only for its place. */
  state: string;
  failsOverBudget: boolean | null;
  /** Whether its deadline, and its timer, have come. */
  overdue: boolean | null;
  due: boolean | null;
  above: Above | null;
  /** Loading its inbox would add nothing. */
  inboxEmpty: boolean;
  inbox: Inbox | null;
}

/** What a run's ancestors leave it. */
export interface Above {
  costUnits: Room | null;
  startedWorkflows: Room;
  cancelled: boolean;
  /** Of its parent alone, which may have been resumed by itself. */
  paused: boolean;
}

/** Whether a run has ended. */
export function isOver(phase: Phase): phase is RunEnding {
  return phase !== 'running' && phase !== 'waiting';
}

/** Whether a run has been cancelled, though it may still be undoing its steps. */
export function isCancelled({ ending, phase }: Pick<Snapshot, 'ending' | 'phase'>): boolean {
  return (ending ?? phase) === 'cancelled';
}
