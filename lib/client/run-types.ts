import type { Page } from '../jobs/types.ts';
import type { AnyMachine, MachineTypes, PayloadOf } from '../machines/types.ts';
import type { MachineRun, RunFilter, RunSummary, Transition, WorkflowRun } from '../runs/read/types.ts';
import type { StartSettings } from '../runs/start.ts';
import type { ValueThen } from '../runs/stored.ts';
import type { RunId, RunLimits, Started } from '../runs/types.ts';
import type { AnyWorkflow, InputOf, SignalsOf, StateOf } from '../workflows/types.ts';
import type { Paging } from './call.ts';
import type { Transaction } from './transaction.ts';

/** What a signal or an event takes besides its payload. */
export interface SendOptions {
  /** It happens only if this transaction commits. */
  tx?: Transaction;
}

/** What a start takes besides its input. */
export interface StartOptions extends StartSettings, SendOptions {}

/** The definition itself, or the one among `Known` that has this name. */
type Resolved<Target, Known> = Target extends string
  ? Known extends { name: infer Name }
    ? Target extends Name
      ? Known
      : never
    : never
  : Target;

/** What workflow runs and machines have in common. */
interface SharedControls<Run> {
  /** Newest first, without their state. */
  list(filter?: RunFilter & Paging): Promise<Page<RunSummary>>;
  /** Oldest first. */
  transitions(id: string, options?: Paging): Promise<Page<Transition>>;
  /** Pauses it and its descendants. Jobs that are running finish. */
  pause(id: string): Promise<Run>;
  /** Ends a pause, and sets the limits given. What they held goes on if it now has room. */
  resume(id: string, limits?: RunLimits): Promise<Run>;
  /** Has a failed or cancelled run go on, rerunning only what is missing. */
  retry(id: string): Promise<Run>;
  /** Cancels it with its jobs and descendants. */
  cancel(id: string): Promise<Run>;
}

/** Starts, reads and steers workflow runs. */
export interface WorkflowControls<Known extends AnyWorkflow = AnyWorkflow>
  extends SharedControls<WorkflowRun> {
  /** Starts a run, given its definition or its name. */
  start<Target extends AnyWorkflow | Known['name']>(
    workflow: Target,
    ...rest: ValueThen<InputOf<Resolved<Target, Known>>, StartOptions>
  ): Promise<Started<Resolved<Target, Known>>>;
  /** Null if there is no such run. Until it completes, its state lacks what later steps add. */
  get<Definition extends AnyWorkflow = AnyWorkflow>(
    id: RunId<Definition>,
  ): Promise<WorkflowRun<StateOf<Definition>> | null>;
  /** Sends the signal that the step of this name waits for, or will. */
  signal<Definition extends AnyWorkflow = Known>(
    id: RunId<Definition>,
    ...rest: NoInfer<SignalArguments<SignalsOf<Definition>>>
  ): Promise<void>;
}

type SignalArguments<Signal> = Signal extends [infer Name, infer Payload]
  ? [name: Name, ...ValueThen<Payload, SendOptions>]
  : never;

type MachineInput<Definition> = Definition extends AnyMachine ? MachineTypes<Definition>['input'] : unknown;

/** Starts, reads and steers machines. */
export interface MachineControls<Known extends AnyMachine = AnyMachine> extends SharedControls<MachineRun> {
  /** Starts a machine in its initial state, given its definition or its name. */
  start<Target extends AnyMachine | Known['name']>(
    machine: Target,
    ...rest: ValueThen<MachineInput<Resolved<Target, Known>>, StartOptions>
  ): Promise<Started<Resolved<Target, Known>>>;
  /** Null if there is no such machine. */
  get<Definition extends AnyMachine = AnyMachine>(
    id: RunId<Definition>,
  ): Promise<
    | (AnyMachine extends Definition
        ? MachineRun
        : MachineRun<MachineTypes<Definition>['data'], MachineTypes<Definition>['state']>)
    | null
  >;
  /** Sends an event. A worker applies it in its turn, or records it as rejected. */
  send<Definition extends AnyMachine = Known, const Event extends string = string>(
    id: RunId<Definition>,
    event: Event,
    ...rest: NoInfer<ValueThen<PayloadOf<Definition, Event>, SendOptions>>
  ): Promise<void>;
}

/** The client's `workflows` and `machines`. */
export interface RunControls<
  Workflows extends AnyWorkflow = AnyWorkflow,
  Machines extends AnyMachine = AnyMachine,
> {
  workflows: WorkflowControls<Workflows>;
  machines: MachineControls<Machines>;
}
