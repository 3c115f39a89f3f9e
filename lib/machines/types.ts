import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { RunDefinition } from '../runs/definition.ts';
import type { Message } from '../runs/snapshot.ts';
import type { State } from '../runs/state.ts';
import type { Awaitable, Nothing, Stored } from '../runs/stored.ts';
import type { TermOptions } from '../runs/terms.ts';
import type { RunEnding } from '../runs/types.ts';
import type { FailureParameters, StepContext, Work, WorkOptions } from '../runs/work.ts';
import type { Duration } from '../units.ts';

/** A schema for the payload of each event that has one. */
export type EventSchemas = Record<string, StandardSchemaV1>;

/** One way in which an event can go. */
export interface Route<Name, Data, Payload> {
  to: Name;
  /** Of an event's routes, the first whose guard passes is taken. */
  when?: (data: Data, payload: Payload) => Awaitable<unknown>;
  /** Gives what to merge into the data on the way. */
  update?: (data: Data, payload: Payload) => Awaitable<Partial<Data> | Nothing>;
}

type Routes<Name, Data, Payload> = Name | Route<Name, Data, Payload> | readonly Route<Name, Data, Payload>[];

/** A job that runs each time its state is entered. Events that arrive meanwhile wait for it. */
export interface EntryOptions<Data> extends WorkOptions<[data: Data]> {
  /** `data` is merged into the machine's, and then `event` is applied. `ctx.event` is the one that led here. */
  run: (
    data: Data,
    ctx: StepContext & { event: Message | null },
  ) => Awaitable<{ event?: string; payload?: unknown; data?: Partial<Data> } | Nothing>;
  failed?: (data: Data, ...failure: FailureParameters) => unknown;
}

/** One of a machine's states. */
export interface StateOptions<Name, Data, Events extends EventSchemas> {
  entry?: EntryOptions<Data>;
  on?: {
    [Event in keyof Events]?: Routes<Name, Data, Stored<StandardSchemaV1.InferOutput<Events[Event]>>>;
  } & {
    [event: string]: Routes<Name, Data, never> | undefined;
  };
  /** Where to go if it is still in this state after a time. */
  after?: { delay: Duration; to: Name };
  /** Ends the machine with this status, after the entry action if there is one. */
  final?: RunEnding;
}

/** What `defineMachine` takes. The job options are its entry actions' defaults. */
export interface MachineOptions<Name extends string, Input, Data, Events extends EventSchemas>
  extends TermOptions,
    WorkOptions<[data: NoInfer<Stored<Data>>]> {
  initial: NoInfer<Name>;
  /** Checks the data at the start and after every change. */
  data?: StandardSchemaV1<Input, Data>;
  events?: Events;
  states: Record<Name, NoInfer<StateOptions<Name, Stored<Data>, Events>>>;
}

/** A checked state. */
export interface MachineState {
  entry?: Work;
  on: ReadonlyMap<string, Route<string, State, unknown>[]>;
  after?: { delayMs: number; to: string };
  final?: RunEnding;
}

/** A machine with any types. */
export interface AnyMachine<Name extends string = string> extends RunDefinition<Name> {
  readonly kind: 'machine';
  readonly initial: string;
  readonly states: ReadonlyMap<string, MachineState>;
  readonly events: ReadonlyMap<string, StandardSchemaV1>;
  /** Only for the type checker. */
  readonly '~types'?: { input: unknown; data: unknown; state: string; events: EventSchemas };
}

/** A checked machine, to list in the config and to start. */
export interface Machine<
  Name extends string,
  StateName extends string,
  Input,
  Data,
  Events extends EventSchemas,
> extends AnyMachine<Name> {
  readonly '~types'?: { input: Input; data: Data; state: StateName; events: Events };
}

/** The types of a machine's `input`, `data`, `state` and `events`. */
export type MachineTypes<Definition extends AnyMachine> = NonNullable<Definition['~types']>;

/** What an event of this name must carry. One with no schema may carry anything. */
export type PayloadOf<Definition extends AnyMachine, Event> = [SchemaOf<Definition, Event>] extends [never]
  ? unknown
  : StandardSchemaV1.InferInput<SchemaOf<Definition, Event>>;

type SchemaOf<Definition extends AnyMachine, Event> = Definition extends unknown
  ? Event extends keyof MachineTypes<Definition>['events']
    ? MachineTypes<Definition>['events'][Event]
    : never
  : never;
