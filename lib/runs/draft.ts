import type { ResolvedHints } from '../jobs/hints.ts';
import { recordError } from '../jobs/record-error.ts';
import type { RecordedError } from '../jobs/types.ts';
import { describeHold, type Room, type Shortfall, type Spending, shortfallOf } from './budget.ts';
import type { RunDefinition } from './definition.ts';
import { type BranchRow, type Effects, type Move, type MoveRow, rowOf, type TransitionRow } from './move.ts';
import { type Inbox, isOver, type Position, type Snapshot } from './snapshot.ts';
import { type Fields, fieldsOf, type NewState, type State, writeChange } from './state.ts';
import {
  limitOf,
  type Measure,
  type RunEnding,
  type RunError,
  type TransitionDetail,
  type TransitionKind,
  type TransitionOutcome,
} from './types.ts';

/** Work, as the run that creates it describes it. */
export type OwnSpending = Omit<Spending, 'runId' | 'items'> & { items?: number };

/** Transitions that create no job can follow one another for long, and a move must fit in one statement. */
const mostTransitions = 500;
const mostChangeLength = 8 * 1024 * 1024;

/** A move in the making: a run as it will be, and what must be created for it to be so. */
export class Draft {
  readonly row: MoveRow;
  readonly position: Position;
  readonly inbox: Inbox;
  readonly effects: Effects = {};
  private readonly transitions: TransitionRow[] = [];
  private readonly branches: BranchRow[] = [];
  /** The current transition, if this move entered it. */
  private entered: TransitionRow | undefined;
  private leftChange: string | undefined;
  private changeLength = 0;
  private json: string;
  private parsed: State | undefined;
  private split: Fields | undefined;

  constructor(
    readonly definition: RunDefinition,
    readonly run: Snapshot,
  ) {
    this.row = rowOf(run);
    this.position = this.row.position;
    this.inbox = run.inbox ?? {};
    this.json = run.state;
  }

  /** The state, for user code to read. */
  readonly state = (): State => {
    this.parsed ??= JSON.parse(this.json) as State;
    return this.parsed;
  };

  get fields(): Fields {
    this.split ??= fieldsOf(JSON.parse(this.json));
    return this.split;
  }

  /** Whether nothing more can be decided in this move, because the run is held, ending or over. */
  get halted(): boolean {
    return this.effects.hold !== undefined || this.row.ending !== null || isOver(this.row.phase);
  }

  /** Whether further transitions should wait for the next move. */
  get full(): boolean {
    return this.transitions.length >= mostTransitions || this.changeLength >= mostChangeLength;
  }

  /** The first limit that the work would pass, after what this move has spent already. */
  shortfall(spending: OwnSpending): Shortfall | undefined {
    const shortfall = shortfallOf({ items: 1, ...spending, runId: this.run.id }, (measure) =>
      this.rooms(measure),
    );
    return shortfall && { ...shortfall, fails: shortfall.fails || this.failsOverBudget };
  }

  /** Charges the run for work, all or nothing. If it cannot pay, it is held or it fails. */
  spend(spending: OwnSpending): boolean {
    const shortfall = this.shortfall(spending);
    if (shortfall?.fails) {
      const message = `${describeHold(shortfall.hold)} Raise the limit, then retry the run.`;
      this.fail({ name: 'OverBudget', message, step: spending.step });
    } else if (shortfall) {
      this.effects.hold = shortfall.hold;
    } else {
      this.row.transitions += spending.transitions ?? 0;
      this.row.items = Math.max(this.row.items, spending.forEachItems ?? 0);
      this.row.cost += spending.costUnits ?? 0;
      this.row.started += spending.startedWorkflows ?? 0;
    }
    return !shortfall;
  }

  /** Makes this the state, as a change of the current transition. A `whole` change needs none before it. */
  adopt({ fields, json, bytes }: NewState, whole = false): void {
    const change = writeChange(this.fields, fields);
    if (change || whole) {
      const written = whole || this.position.changed ? `{"whole":true,"set":${json}}` : change;
      if (this.entered) this.entered.change = written;
      else this.leftChange = written;
      this.position.changed = true;
      this.changeLength += written?.length ?? 0;
    }
    this.split = fields;
    this.json = json;
    this.parsed = undefined;
    this.row.state_bytes = bytes;
  }

  /** Begins a transition, which has no timer and waits for nothing until it is told to. */
  enter(kind: TransitionKind, step: string | null, detail?: TransitionDetail): void {
    const seq = kind === 'start' ? 0 : ++this.position.last;
    this.entered = { seq, kind, step, items: 0, cost: 0, detail };
    this.transitions.push(this.entered);
    Object.assign(this.row, { seq, step, phase: 'running', missing: null });
    Object.assign(this.position, { inside: true, changed: undefined, lacks: undefined });
    this.await(0, 0);
    this.wakeIn(undefined);
  }

  /** Has the run wait for `needed` of the current transition's branches. */
  await(all: number, needed: number): void {
    if (this.entered && all > 0) this.entered.items = all;
    this.row.needed = needed;
    this.position.branches = needed > 0 ? { all, needed } : undefined;
    Object.assign(this.position, { collects: undefined, stopping: undefined });
  }

  /** Ends the current transition. */
  leave(outcome: TransitionOutcome, error?: RunError): void {
    this.record(outcome, error);
    this.await(0, 0);
    Object.assign(this.position, { inside: undefined, listening: undefined });
    this.row.phase = 'running';
  }

  /** Says how the current transition has ended, or that it has not after all. */
  record(outcome: TransitionOutcome | 'open', error?: RunError): void {
    if (this.entered)
      Object.assign(this.entered, { outcome: outcome === 'open' ? undefined : outcome, error });
    else Object.assign(this.row, { left_as: outcome, left_error: error });
  }

  /** Adds to the history a message that was not accepted. */
  reject(detail: TransitionDetail): void {
    const { step } = this.row;
    this.transitions.push({
      seq: ++this.position.last,
      kind: 'rejected',
      step,
      items: 0,
      cost: 0,
      outcome: 'failed',
      detail,
    });
  }

  /** Gives the current transition a job. `branch.cost` is what the run was charged for it. */
  addJob(name: string, hints: ResolvedHints, branch: Omit<BranchRow, 'seq' | 'spec'>): void {
    const { id: runId, traceparent } = this.run;
    const { tags, concurrencyLimit, ...rest } = hints;
    const spec = {
      name,
      ...rest,
      tags: tags ?? undefined,
      concurrencyLimit: concurrencyLimit ?? undefined,
      runId,
      traceparent: traceparent ?? undefined,
    };
    this.branches.push({ ...branch, seq: this.row.seq, spec });
    if (this.entered) this.entered.cost += branch.cost;
    this.row.undoable ||= branch.undoable;
  }

  /** Adds to one of the lists of effects. */
  add<Key extends Exclude<keyof Effects, 'hold' | 'pause'>>(
    key: Key,
    entry: NonNullable<Effects[Key]>[number],
  ): void {
    this.effects[key] ??= [];
    (this.effects[key] as unknown[]).push(entry);
  }

  /** Removes an event or a message from the inbox. */
  consume({ id }: { id: string }): void {
    this.row.consumed ??= [];
    this.row.consumed.push(id);
  }

  /** Sets the run's timer, or clears it. */
  wakeIn(ms: number | undefined): void {
    Object.assign(this.row, { rewakes: true, wake_in_ms: ms });
  }

  /** Has the run wait for a deploy that brings back a step or a state. It looks less and less often. */
  lack(name: string): void {
    if (this.row.missing === name && !this.run.due) return;
    this.position.lacks = (this.position.lacks ?? 0) + 1;
    Object.assign(this.row, { missing: name, phase: 'waiting', needed: 0 });
    this.wakeIn(Math.min(500 * 2 ** this.position.lacks, 30_000));
  }

  /** Calls a step's own functions. If they throw, the run fails at that step, which it has not entered. */
  async blaming(step: string, call: () => Promise<void>): Promise<void> {
    try {
      await call();
    } catch (thrown) {
      this.fail({ ...recordError(thrown), step });
    }
  }

  /** Fails the run. Its running jobs are left to finish, unless `abort`. */
  fail(error: RecordedError & Partial<RunError>, abort = false): void {
    this.end('failed', { step: this.row.step, ...error }, abort);
  }

  /** Ends the run, after compensation if it may have anything to undo. */
  end(as: RunEnding, error: RunError | null = null, abort = true): void {
    if (this.position.inside) this.record(as, error ?? undefined);
    if (this.position.branches) this.add('stop', { seq: this.row.seq, abort });
    const unwinds = as !== 'completed' && this.row.undoable;
    Object.assign(
      this.row,
      { error, needed: 0, missing: null },
      unwinds ? { ending: as, phase: 'running' } : { phase: as },
    );
  }

  /** The move, unless nothing has changed. */
  finish(): Move | undefined {
    const { row, effects, transitions, branches, leftChange } = this;
    if (
      transitions.length === 0 &&
      Object.keys(effects).length === 0 &&
      JSON.stringify(row) === JSON.stringify(rowOf(this.run))
    )
      return;
    if (leftChange) row.left_as ??= 'open';
    if (row.left_as) row.left_seq = this.run.seq;
    return {
      row,
      effects,
      transitions,
      branches,
      leftChange,
      state: this.json === this.run.state ? undefined : this.json,
    };
  }

  private get failsOverBudget(): boolean {
    return this.run.failsOverBudget ?? this.definition.terms.failsOverBudget === true;
  }

  private rooms(measure: Measure): (Room | null | undefined)[] {
    const { run, row } = this;
    const max =
      run[limitOf[measure]] ?? (run.outlineId ? undefined : this.definition.terms[limitOf[measure]]);
    const own = (used: number) =>
      max === undefined ? null : { ownerId: run.id, max, used, failsOverBudget: false };
    if (measure === 'transitions') return [own(row.transitions)];
    if (measure !== 'costUnits' && measure !== 'startedWorkflows') return [own(0)];
    const added = measure === 'costUnits' ? row.cost : row.started;
    const above = run.above?.[measure];
    return [own(run[measure] + added), above && { ...above, used: above.used + added }];
  }
}
