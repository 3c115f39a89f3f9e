import type { Position, Snapshot } from './snapshot.ts';
import type { StartRow } from './start.ts';
import type {
  Hold,
  RunEnding,
  RunError,
  TransitionDetail,
  TransitionKind,
  TransitionOutcome,
} from './types.ts';

/** A run's status, were it neither paused nor held. */
export type Phase = 'running' | 'waiting' | RunEnding;

/** A `weir.move`: the run's row as it is to be. Cost and started workflows are what the move adds. */
export interface MoveRow {
  version: number;
  phase: Phase;
  step: string | null;
  seq: number;
  needed: number;
  position: Position;
  state_bytes: number;
  transitions: number;
  items: number;
  cost: number;
  started: number;
  ending: RunEnding | null;
  error: RunError | null;
  missing: string | null;
  undoable: boolean;
  /** Sets the run's timer to `wake_in_ms` from now, or clears it. */
  rewakes?: true;
  wake_in_ms?: number;
  /** How the transition that was current has ended, or that it is open again. */
  left_as?: TransitionOutcome | 'open';
  left_seq?: number;
  left_error?: RunError;
  consumed?: string[];
  /** What its definition says, for whatever its start did not. */
  terms?: object;
}

/** The row of a move that changes nothing. */
export function rowOf(run: Snapshot): MoveRow {
  const { version, phase, step, seq, needed, transitions, ending, error, missing, undoable, position } = run;
  return {
    version,
    phase,
    step,
    seq,
    needed,
    transitions,
    ending,
    error,
    missing,
    undoable,
    position: position
      ? { ...position, unwinding: position.unwinding && { ...position.unwinding } }
      : { last: 0, index: 0 },
    state_bytes: run.stateBytes,
    items: run.forEachItems,
    cost: 0,
    started: 0,
  };
}

/** The rarer parts of a move; see `weir.apply_effects`. */
export interface Effects {
  children?: StartRow[];
  /** Retries, to be added to the cost of their branches and transitions. */
  charges?: { seq: number; item: number | null; cost: number }[];
  /** Events of parked jobs. */
  unpark?: string[];
  /** Jobs. */
  cancel?: string[];
  reopen?: string[];
  /** Runs. */
  revive?: string[];
  stop?: { seq: number; abort: boolean }[];
  undone?: { seq: number; bySeq: number }[];
  hold?: Hold;
  /** Pauses the run, if its parent still is paused. */
  pause?: true;
}

/** A transition that the move enters, and perhaps leaves. */
export interface TransitionRow {
  seq: number;
  kind: TransitionKind;
  step: string | null;
  items: number;
  cost: number;
  outcome?: TransitionOutcome;
  detail?: TransitionDetail;
  error?: RunError;
  /** JSON. */
  change?: string;
}

/** A branch that the move opens, with its job. */
export interface BranchRow {
  seq: number;
  item: number;
  label?: string;
  cost: number;
  undoable: boolean;
  value?: unknown;
  spec: object;
}

/** Everything that one decision changes. It is applied whole, or not at all. */
export interface Move {
  row: MoveRow;
  /** JSON, where they have changed. */
  state?: string;
  leftChange?: string;
  effects: Effects;
  transitions: TransitionRow[];
  branches: BranchRow[];
}

/** A move's rows for each argument of `weir.apply_moves`, as JSON without the brackets. */
export interface EncodedMove {
  move: string;
  transitions: string;
  branches: string;
}

/** The job that reports, and its run. */
export interface Mover {
  job: number;
  run: string;
  root: string;
}

/** Writes a job's report. Without a move it only has the job's branch counted and the run looked at. */
export function encodeMove(mover: Mover, move?: Move): EncodedMove {
  if (!move) return { move: JSON.stringify(mover), transitions: '', branches: '' };
  const { job, run, root } = mover;
  const effects = Object.keys(move.effects).length > 0 ? move.effects : undefined;
  return {
    move: withJson(move.row, {
      job: String(job),
      run,
      root,
      state: move.state,
      left_change: move.leftChange,
      effects: effects && JSON.stringify(effects),
    }),
    transitions: move.transitions
      .map(({ change, ...row }) => withJson({ job, run, ...row }, { change }))
      .join(),
    branches: move.branches.map((row) => JSON.stringify({ job, run, ...row })).join(),
  };
}

/** How much of an exchange a move takes up. */
export function lengthOf(encoded: EncodedMove | undefined): number {
  return encoded ? encoded.move.length + encoded.transitions.length + encoded.branches.length : 0;
}

/** An object's JSON, with further fields that are JSON already. */
function withJson(fields: object, written: Record<string, string | undefined>): string {
  let json = JSON.stringify(fields).slice(0, -1);
  for (const key in written) if (written[key] !== undefined) json += `,"${key}":${written[key]}`;
  return `${json}}`;
}
