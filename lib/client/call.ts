import { show } from '../config/validate.ts';
import { WeirError } from '../errors.ts';
import type { operations } from '../operations/index.ts';
import { type Actor, type Operation, perform, type ResultOf } from '../operations/operation.ts';
import type { Duration } from '../units.ts';
import { explainFailure } from './failures.ts';
import type { Pending } from './pending.ts';
import type { Database } from './scope.ts';

type Operations = typeof operations;

/** Such as `'queues.pause'`. */
type OperationName = {
  [Noun in keyof Operations]: `${Noun}.${keyof Operations[Noun] & string}`;
}[keyof Operations];

type ResultOfNamed<Name> = Name extends `${infer Noun extends keyof Operations}.${infer Verb}`
  ? ResultOf<Extract<Operations[Noun][Verb & keyof Operations[Noun]], Operation>>
  : never;

/** Performs an operation for a client. */
export type Call = <Name extends OperationName>(name: Name, input: object) => Promise<ResultOfNamed<Name>>;

/** Which page of a list to give. */
export interface Paging {
  /** The `nextCursor` of the page before. */
  cursor?: string | null;
  limit?: number;
}

/** What a pause or an override may carry. */
export interface Annotation {
  /** When it lapses by itself: a time, or a duration from now. */
  until?: Date | Duration;
  note?: string;
}

/** Guards an edit against one that its author has not seen. */
export interface Versioned {
  /** Changes nothing if someone has made an edit since this version. */
  ifVersion?: number;
}

/** Whoever holds the database's URL can do anything with it. */
const actor: Actor = { name: 'client', role: 'admin' };

/** The operations are most of the library, and a route that only enqueues should not wait for them to load. */
async function loadOperation(name: OperationName): Promise<Operation> {
  const { operations } = await import('../operations/index.ts');
  const [noun, verb] = name.split('.') as [keyof Operations, string];
  return Reflect.get(operations[noun], verb);
}

/** Makes the `Call` of one client, whose `close` waits for `calls`. */
export function createCall(database: Database, calls: Pending): Call {
  return async (name, input) => {
    calls.add();
    try {
      const operation = await loadOperation(name);
      return (await perform(operation, { sql: database(), actor }, input)) as ResultOfNamed<typeof name>;
    } catch (error) {
      throw explainFailure(error);
    } finally {
      calls.done();
    }
  };
}

/** Spreading a number or a Date gives nothing, which would make `pause(name, 60_000)` a pause for good. */
export function fieldsOf(options: unknown): object | undefined {
  if (options == null) return undefined;
  if (Object.prototype.toString.call(options) === '[object Object]') return options;
  throw new WeirError('invalid', `The options must be an object of named fields; got ${show(options)}.`);
}

/** The input of a list operation, whose cursor may be the null that ended the last list. */
export function paged(options?: Paging): object {
  return { ...fieldsOf(options), cursor: options?.cursor ?? undefined };
}

/**
 * Gets a thing by its id, or null if there is none. Text that could never be an id names nothing either; an id
 * that is not text is the caller's mistake.
 */
export async function nullIfMissing<Name extends OperationName>(
  call: Call,
  get: Name,
  id: unknown,
): Promise<ResultOfNamed<Name> | null> {
  try {
    return await call(get, { id });
  } catch (error) {
    const impossible = typeof id === 'string' && !(await loadOperation(get)).input.safeParse({ id }).success;
    if (impossible || (error instanceof WeirError && error.code === 'not_found')) return null;
    throw error;
  }
}
