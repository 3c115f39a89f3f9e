import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { RunDefinition } from '../runs/definition.ts';
import type { Awaitable, Merged, Nothing, Stored, Within } from '../runs/stored.ts';
import type { TermOptions } from '../runs/terms.ts';
import type { Wait } from '../runs/types.ts';
import type { FailureParameters, StepContext, WorkOptions } from '../runs/work.ts';
import type { Duration } from '../units.ts';
import type { Step } from './steps.ts';

/** What `defineWorkflow` takes. The job options are its steps' defaults. */
export interface WorkflowOptions<Input, Output, State>
  extends TermOptions,
    WorkOptions<[state: NoInfer<State>]> {
  /** Checks what a run is started with, which is its first state. */
  input?: StandardSchemaV1<Input, Output>;
}

/** A step, or a branch of a `parallel` step. What `run` returns is merged into the state. */
export interface StepOptions<State, Result, After> extends WorkOptions<[state: State]> {
  run: (state: State, ctx: StepContext) => Awaitable<Result>;
  /** Undoes the step if the run later fails or is cancelled. It sees the state as the step left it. */
  compensate?: (state: After, ctx: StepContext) => unknown;
  /** Runs after the last attempt has failed. */
  failed?: (state: State, ...failure: FailureParameters) => unknown;
}

/** Where a fan-out's results go, in the order of its items. */
interface Collecting<Into, Append> {
  /** Without it they are not kept in the state. */
  into?: Into;
  /** Adds to the list that is there, in place of replacing it. */
  append?: Append;
}

/** A job for each item. All of them share one state, which is frozen. */
export interface ForEachOptions<State, Item, Result, Into, Append>
  extends Collecting<Into, Append>,
    WorkOptions<[item: Stored<Item>, state: State]> {
  items: (state: State) => Awaitable<readonly Item[]>;
  run: (
    item: Stored<Item>,
    state: Readonly<State>,
    ctx: StepContext & { index: number },
  ) => Awaitable<Result>;
  /** Undoes one item that completed. */
  compensate?: (
    item: Stored<Item>,
    state: Readonly<State>,
    ctx: StepContext & { result: Kept<Result> },
  ) => unknown;
  failed?: (item: Stored<Item>, state: State, ...failure: FailureParameters) => unknown;
  /** How many must complete; the rest are then cancelled. Default `'all'`. */
  wait?: Exclude<Wait, 'none'>;
}

/** A child run for each input. A child's result is its last state. */
export interface ChildrenOptions<State, Child, Into, Append> extends Collecting<Into, Append> {
  workflow: Child;
  inputs: (state: State) => Awaitable<readonly InputOf<Child>[]>;
  /** How many must complete; the rest are then cancelled. `'none'` goes on at once. Default `'all'`. */
  wait?: Wait;
}

/** A wait for the signal with the step's name. */
export interface SignalOptions<Sent, Payload, Into> {
  /** A signal that it refuses is recorded as rejected, and the run goes on waiting. */
  schema?: StandardSchemaV1<Sent, Payload>;
  into?: Into;
  timeout?: Duration;
  /** The step to go to at the timeout. Without it the run fails. */
  onTimeout?: string;
}

/** A workflow with any types. */
export interface AnyWorkflow<Name extends string = string> extends RunDefinition<Name> {
  readonly kind: 'workflow';
  readonly steps: readonly Step[];
  /** Only for the type checker. */
  readonly '~types'?: { input: unknown; state: unknown; signals: object };
}

type TypesOf<Definition extends AnyWorkflow> = NonNullable<Definition['~types']>;

/** What a workflow is started with. */
export type InputOf<Definition> = Definition extends AnyWorkflow ? TypesOf<Definition>['input'] : unknown;

/** A workflow's state after its last step. */
export type StateOf<Definition> = Definition extends AnyWorkflow
  ? unknown extends TypesOf<Definition>['state']
    ? Record<string, unknown>
    : TypesOf<Definition>['state']
  : Record<string, unknown>;

/** Each signal's name with its payload. */
export type SignalsOf<Definition extends AnyWorkflow> = Definition extends unknown
  ? AnyWorkflow extends Definition
    ? [name: string, payload: unknown]
    : {
        [Name in keyof TypesOf<Definition>['signals']]: [
          name: Name,
          payload: TypesOf<Definition>['signals'][Name],
        ];
      }[keyof TypesOf<Definition>['signals']]
  : never;

type Kept<Result> = Result extends Nothing ? null : Stored<Result>;

type ItemsAt<State, Into> = Into extends keyof State ? (State[Into] & unknown[])[number] : never;

type Collected<State, Into extends string, Result, Append> = {
  [Key in Into]: (Result | (true extends Append ? ItemsAt<State, Into> : never))[];
};

type Patch<State, Fixed> =
  (Fixed extends true ? Partial<State> : object & { [Symbol.iterator]?: never }) | Nothing;

/** With a `state` schema the type stays as it is, and a patch must fit it. Without one it grows. */
type After<State, Fixed, Result> = Fixed extends true ? State : Merged<State, Result>;
type Fitting<State, Fixed, Result> = Fixed extends true
  ? Within<State, Result> &
      ([Result] extends [Partial<State> | Nothing] ? unknown : { 'does not fit the schema': Result })
  : unknown;

/** The state with a branch's own result, whose type is not known where its `compensate` is written. */
type Widened<State, Fixed> = Fixed extends true ? State : State & Record<string, unknown>;

type Together<Results> = {
  [Label in keyof Results]: (result: Merged<object, Results[Label]>) => void;
}[keyof Results] extends (all: infer All) => void
  ? All
  : never;

/** A workflow. Each method gives a new one with a step added, and leaves this one as it is. */
export interface Workflow<Name extends string, Input, State, Signals extends object, Fixed extends boolean>
  extends AnyWorkflow<Name> {
  readonly '~types'?: { input: Input; state: State; signals: Signals };

  /** One job. */
  step<Result extends Patch<State, Fixed>>(
    name: string,
    options: StepOptions<State, Result, NoInfer<After<State, Fixed, Result>>> &
      NoInfer<Fitting<State, Fixed, Result>>,
  ): Workflow<Name, Input, After<State, Fixed, Result>, Signals, Fixed>;

  /** A job for each item, all at once as far as budgets allow. */
  forEach<Item, Result, const Into extends string = never, const Append extends boolean = false>(
    name: string,
    options: ForEachOptions<State, Item, Result, Into, Append> &
      NoInfer<
        unknown extends Result ? unknown : Fitting<State, Fixed, Collected<State, Into, Kept<Result>, Append>>
      >,
  ): Workflow<Name, Input, After<State, Fixed, Collected<State, Into, Kept<Result>, Append>>, Signals, Fixed>;

  /** Different jobs at once. Each one's result is merged into the state; no two may disagree on a key. */
  parallel<
    const Branches extends Record<string, StepOptions<State, Patch<State, Fixed>, Widened<State, Fixed>>>,
  >(
    name: string,
    branches: Branches & NoInfer<Fitting<State, Fixed, ResultsOf<Branches>[keyof Branches]>>,
  ): Workflow<Name, Input, After<State, Fixed, Together<ResultsOf<Branches>>>, Signals, Fixed>;

  /** Child runs, whose cost and children count against this run's limits. */
  startWorkflows<
    Child extends AnyWorkflow | string,
    const Into extends string = never,
    const Append extends boolean = false,
  >(
    name: string,
    options: ChildrenOptions<State, Child, Into, Append> &
      NoInfer<
        Child extends string ? unknown : Fitting<State, Fixed, Collected<State, Into, StateOf<Child>, Append>>
      >,
  ): Workflow<
    Name,
    Input,
    After<State, Fixed, Collected<State, Into, StateOf<Child>, Append>>,
    Signals,
    Fixed
  >;

  /** Jumps to another step, back or ahead, if `when` says so or is left out. */
  goto(name: string, options: { to: string; when?: (state: State) => Awaitable<unknown> }): this;

  /** Waits for the signal of this name. One that came early is kept, and each is used once. */
  waitForSignal<
    const Signal extends string,
    Payload = unknown,
    Sent = Payload,
    const Into extends string = never,
  >(
    name: Signal,
    options?: SignalOptions<Sent, Payload, Into> & NoInfer<Fitting<State, Fixed, { [Key in Into]: Payload }>>,
  ): Workflow<
    Name,
    Input,
    After<State, Fixed, { [Key in Into]: Payload }>,
    Signals & { [Key in Signal]: Sent },
    Fixed
  >;

  /** Waits, holding no worker. */
  sleep(name: string, duration: Duration | ((state: State) => Duration)): this;
}

type ResultsOf<Branches> = {
  [Label in keyof Branches]: Branches[Label] extends { run: (...parameters: never[]) => infer Result }
    ? Awaited<Result>
    : never;
};
