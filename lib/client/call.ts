import { show } from '../config/validate.ts';
import { WeirError } from '../errors.ts';
import { type Actor, type Operation, perform, type ResultOf } from '../operations/operation.ts';
import type { Duration } from '../units.ts';
import { explainFailure } from './failures.ts';
import type { Pending } from './pending.ts';
import type { Database } from './scope.ts';

/** Performs an operation for a client. */
export type Call = <Op extends Operation>(operation: Op, input: object) => Promise<ResultOf<Op>>;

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

/** Makes the `Call` of one client, whose `close` waits for `calls`. */
export function createCall(database: Database, calls: Pending): Call {
  return async (operation, input) => {
    calls.add();
    try {
      return (await perform(operation, { sql: database(), actor }, input)) as ResultOf<typeof operation>;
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
export async function nullIfMissing<Op extends Operation>(
  call: Call,
  get: Op,
  id: unknown,
): Promise<ResultOf<Op> | null> {
  try {
    return await call(get, { id });
  } catch (error) {
    const impossible = typeof id === 'string' && !get.input.safeParse({ id }).success;
    if (impossible || (error instanceof WeirError && error.code === 'not_found')) return null;
    throw error;
  }
}
