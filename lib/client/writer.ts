import { show } from '../config/validate.ts';
import { type BulkWrite, type RunStatement, runOn, type Statement, writeItems } from '../db/statement.ts';
import { WeirError } from '../errors.ts';
import { type Coalescer, createCoalescer } from './coalescer.ts';
import { explainFailure } from './failures.ts';
import type { Pending } from './pending.ts';
import { currentScope, type Database, scopeOf, successorOf } from './scope.ts';
import { adoptTransaction, runThrough, transactionEnded } from './transaction.ts';

/** A call's `tx` option. Without one, a write joins the transaction it is made in, if any. */
export type GivenTransaction = object | null | undefined;

/** Checks and encodes what a call will write. If it throws, the transaction has not been touched. */
export type Prepare<Prepared> = () => Prepared | Promise<Prepared>;

/** A client's way to write: in the caller's transaction if there is one, and otherwise on the pool. */
export type Writer = ReturnType<typeof createWriter>;

/** Makes the writer that all of a client's calls share. */
export function createWriter(database: Database, calls: Pending) {
  const coalescers = new Map<object, Coalescer<never>>();

  // Nothing is awaited that need not be: a caller who does not await may be about to commit.
  async function join<Prepared, Result>(
    tx: GivenTransaction,
    prepare: Prepare<Prepared>,
    perform: (prepared: Prepared, inTransaction: RunStatement | undefined) => Result | Promise<Result>,
  ): Promise<Result> {
    let scope = tx == null ? currentScope(database) : scopeOf(tx);
    if (tx != null && scope?.open === false) throw transactionEnded();
    const given = tx == null || scope ? undefined : adoptTransaction(tx);
    let holding: Pending | undefined;
    calls.add();
    try {
      while (scope?.open === false) scope = await successorOf(scope);
      holding = scope?.pending;
      holding?.add();
      const preparing = prepare();
      const prepared = preparing instanceof Promise ? await preparing : preparing;
      const transaction = scope?.run ?? given;
      return await perform(prepared, transaction && runThrough(transaction));
    } catch (error) {
      throw explainFailure(error);
    } finally {
      holding?.done();
      calls.done();
    }
  }

  function coalescerOf<Item>(bulk: BulkWrite<Item>): Coalescer<Item> {
    if (!coalescers.has(bulk)) coalescers.set(bulk, createCoalescer(database(), bulk));
    return coalescers.get(bulk) as Coalescer<Item>;
  }

  return {
    /** Runs one statement, and resolves with its value. */
    write: (tx: GivenTransaction, prepare: Prepare<Statement>): Promise<string> =>
      join(tx, prepare, (statement, run) => (run ?? runOn(database()))(statement)),

    /** Writes items, all or none, with an answer for each. On the pool, calls with one `bulk` share statements. */
    writeAll: <Item>(
      tx: GivenTransaction,
      bulk: BulkWrite<Item>,
      prepare: Prepare<Item[]>,
    ): Promise<string[]> =>
      join(tx, prepare, (items, run) => {
        if (items.length === 0) return [];
        return run ? writeItems(run, bulk, items) : coalescerOf(bulk)(items);
      }),

    /** Writes items on the pool, whatever transaction the call is made in. */
    writeApart: <Item>(bulk: BulkWrite<Item>, items: Item[]): Promise<string[]> => coalescerOf(bulk)(items),

    /** Whether a write made here, with this option, would be part of a transaction. */
    joins: (tx: GivenTransaction): boolean => tx != null || currentScope(database) !== undefined,

    /** Runs several statements, all or none. */
    writeTogether: <Prepared, Result>(
      tx: GivenTransaction,
      prepare: Prepare<Prepared>,
      perform: (prepared: Prepared, run: RunStatement) => Promise<Result>,
    ): Promise<Result> =>
      join(tx, prepare, (prepared, run) =>
        run
          ? perform(prepared, run)
          : (database().begin((own) => perform(prepared, runOn(own))) as Promise<Result>),
      ),
  };
}

/** A call's options, which may be left out. */
export function checkOptions<Options extends object>(options: Options | undefined): Partial<Options> {
  if (options === undefined || (typeof options === 'object' && !Array.isArray(options))) return options ?? {};
  throw new WeirError('invalid', `The options must be an object, such as { tx }; got ${show(options)}.`);
}
