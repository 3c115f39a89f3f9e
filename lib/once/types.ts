import type { Transaction } from '../client/transaction.ts';
import type { Key } from '../jobs/keys.ts';
import type { Stored } from '../runs/stored.ts';

/** What `ctx.once` takes: one of these, or neither. */
export type OnceOptions =
  /** The record commits with this transaction's writes, so they happen exactly once. */
  | { tx?: Transaction; atMostOnce?: false }
  /** If `fn` throws or its process dies, the job fails as "outcome unknown", and `fn` is not repeated. */
  | { atMostOnce: true; tx?: undefined };

/** `ctx.once`. */
export type Once = <Result>(
  key: Key,
  fn: () => Result,
  options?: OnceOptions,
) => Promise<Stored<Awaited<Result>>>;

/** An at-most-once call that began and never said how it ended. */
export interface UnknownOutcome {
  key: string;
  startedAt: Date;
}
