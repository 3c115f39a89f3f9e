import { AsyncLocalStorage } from 'node:async_hooks';
import type { Sql } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import { Pending } from './pending.ts';
import { type AdoptedTransaction, adoptTransaction, transactionEnded } from './transaction.ts';

/** A client's pool, opened on first use. */
export type Database = () => Sql;

/** A transaction that enqueues join without being handed it. */
export interface Scope {
  database: Database;
  run: AdoptedTransaction;
  pending: Pending;
  /** False once its callback has ended; the commit or rollback follows. */
  open: boolean;
  /** Resolves on its commit and rejects on its rollback. Absent if that is out of sight. */
  ended?(): Promise<unknown>;
  /** The scope that was current when this one began. */
  outer?: Scope;
  isSavepoint: boolean;
}

type Callback = (tx: object) => unknown;

const current = new AsyncLocalStorage<Scope>();
const scopeByTransaction = new WeakMap<object, Scope>();

/** Drizzle opens a transaction or savepoint with the first of these, and postgres.js with the others. */
const openers: PropertyKey[] = ['transaction', 'begin', 'savepoint'];

/** The scope that this call is in. Any client of the same database joins it, a handler's `ctx.weir` too. */
export function currentScope(database: Database): Scope | undefined {
  let scope = current.getStore();
  while (scope && scope.database !== database && address(scope.database()) !== address(database())) {
    scope = scope.outer;
  }
  return scope;
}

/** The scope of a transaction that a wrapped database handed out. */
export function scopeOf(tx: object): Scope | undefined {
  return scopeByTransaction.get(tx);
}

/**
 * Where a job belongs that was enqueued, by a timer for instance, after its scope ended: after a commit, in
 * what encloses the scope, if anything does. After a rollback it must not run, and its caller must hear so.
 */
export async function successorOf(scope: Scope): Promise<Scope | undefined> {
  const [outcome] = await Promise.allSettled([scope.ended?.()]);
  if (!scope.ended || outcome.status === 'rejected') throw transactionEnded();
  return scope.isSavepoint ? scope.outer : undefined;
}

/** Makes the enqueues inside `callback` join `tx`. */
export async function withTransaction<Result>(
  database: Database,
  tx: object,
  callback: () => Result,
): Promise<Awaited<Result>> {
  return await runScope(openScope(database, tx), callback);
}

/** A view of `db` whose transactions are joined by the enqueues inside them. */
export function wrap<Db extends object>(database: Database, db: Db): Db {
  if (!openers.some((opener) => typeof Reflect.get(Object(db), opener) === 'function')) {
    throw new WeirError(
      'invalid',
      'wrap takes a Drizzle database or a postgres.js instance. With node-postgres, use withTransaction.',
    );
  }
  return intercept(database, db);
}

function intercept<Db extends object>(database: Database, db: Db, enclosing?: Scope): Db {
  return new Proxy(db, {
    get(target, key) {
      const member: unknown = Reflect.get(target, key);
      // postgres.js rolls back on request without rejecting, which would pass for a commit.
      if (key === 'rollback' && enclosing && typeof member === 'function') {
        return () => {
          enclosing.ended = undefined;
          return member.call(target);
        };
      }
      if (typeof member !== 'function' || !openers.includes(key)) return member;
      return (...args: unknown[]) => {
        const scoped = (callback: Callback) => async (tx: object) => {
          const scope = openScope(database, tx, enclosing);
          const view = intercept(database, tx, scope);
          scopeByTransaction.set(view, scope);
          scope.ended = () => ended;
          return runScope(scope, () => {
            const result = callback(view);
            // postgres.js runs the queries in an array that the callback returns.
            return key !== 'transaction' && Array.isArray(result) ? Promise.all(result) : result;
          });
        };
        const ended: Promise<unknown> = member.apply(
          target,
          args.map((arg) => (typeof arg === 'function' ? scoped(arg as Callback) : arg)),
        );
        return ended;
      };
    },
  });
}

function openScope(database: Database, tx: object, enclosing?: Scope): Scope {
  return {
    database,
    run: adoptTransaction(tx),
    pending: new Pending(),
    open: true,
    outer: enclosing ?? current.getStore(),
    isSavepoint: enclosing !== undefined,
  };
}

async function runScope<Result>(scope: Scope, callback: () => Result): Promise<Awaited<Result>> {
  try {
    return await current.run(scope, async () => await callback());
  } finally {
    // Enqueues that nobody awaited still share the transaction's fate.
    while (!scope.pending.isEmpty) await scope.pending.emptied();
    scope.open = false;
  }
}

function address({ options }: Sql): string {
  const hosts = options.host.map((host) =>
    /^(localhost|127\.0\.0\.1|::1)$/i.test(host) ? 'loopback' : host.toLowerCase(),
  );
  return `${hosts}:${options.port}/${options.database}`;
}
