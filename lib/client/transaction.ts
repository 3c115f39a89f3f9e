import type { EventEmitter } from 'node:events';
import type { RunStatement, Statement } from '../db/statement.ts';
import { WeirError } from '../errors.ts';

/** A transaction of Drizzle or postgres.js, or a node-postgres client after `begin`. */
export type Transaction =
  { rollback(): never; execute: unknown } | { unsafe: unknown } | { query: unknown; connect: unknown };

/** Runs a statement in a caller's transaction. Resolves with nothing if that has ended. */
export type AdoptedTransaction = (statement: Statement) => Promise<string | undefined>;

interface PostgresJs {
  unsafe(text: string, values: string[], options: { prepare: boolean }): PostgresJsQuery;
}

interface PostgresJsQuery extends Promise<Buffer[][]> {
  raw(): PostgresJsQuery;
  execute(): PostgresJsQuery;
  /** Since version 4. */
  transform?(enabled: false): PostgresJsQuery;
}

interface NodePostgres {
  query(config: object): Promise<{ rows: string[][] }>;
  connection?: EventEmitter;
  /** Only in recent versions. */
  getTransactionStatus?(): string | null;
}

/** Finds the driver's connection inside any supported transaction. */
export function adoptTransaction(tx: unknown): AdoptedTransaction {
  const driver = Object(Object(tx).session?.client ?? tx);
  const isPostgresJs = typeof driver.unsafe === 'function';
  if (!isPostgresJs && (typeof driver.query !== 'function' || typeof driver.connect !== 'function')) {
    throw new WeirError(
      'invalid',
      'tx must be a transaction of Drizzle or postgres.js, or a node-postgres client. ' +
        'From any other library, run `select weir.enqueue(name, input)` in its transaction.',
    );
  }
  if (isPostgresJs ? 'end' in driver : 'totalCount' in driver) {
    throw new WeirError(
      'invalid',
      'tx is a connection pool, not a transaction. Pass what db.transaction() or sql.begin() gives its ' +
        'callback, or the client on which you ran `begin`; or leave tx out to enqueue at once.',
    );
  }
  return isPostgresJs ? onPostgresJs(driver) : onNodePostgres(driver);
}

/** Runs one call's statements in a caller's transaction. Each is handed to the driver synchronously. */
export function runThrough(transaction: AdoptedTransaction): RunStatement {
  let partlyWritten = false;
  return async (statement) => {
    const answer = await transaction(statement);
    if (answer === undefined) throw transactionEnded(partlyWritten);
    partlyWritten = true;
    return answer;
  };
}

/** The error for a write that came too late for its transaction. */
export function transactionEnded(partlyWritten = false): WeirError {
  const outcome = partlyWritten
    ? 'The transaction ended when only the first part of this call had been written to it.'
    : 'Nothing was enqueued, because the transaction has ended or was never begun.';
  return new WeirError('invalid', `${outcome} Await every call to Weir inside its transaction.`);
}

function onPostgresJs(tx: PostgresJs): AdoptedTransaction {
  return async ({ text, values }) => {
    // Raw and untransformed, so that the user's parsers and transforms cannot reshape the answer.
    const query = tx.unsafe(text, values, { prepare: true }).raw();
    query.transform?.(false);
    try {
      const [row] = await query.execute();
      if (row?.[0] instanceof Uint8Array) return String(row[0]);
      const problem = "This transaction's row transform hides the ids of the jobs just written to it.";
      throw new WeirError('invalid', `${problem} Roll it back, and drop transform.row or use postgres.js 4.`);
    } catch (error) {
      if (['UNSAFE_TRANSACTION', 'TRANSACTION_ROLLED_BACK'].includes(Object(error).code)) return undefined;
      throw error;
    }
  };
}

const keepText = { getTypeParser: () => (text: string) => text };

/** A client outlives its transactions: a late statement would commit alone, or with a stranger's. */
function onNodePostgres(client: NodePostgres): AdoptedTransaction {
  const ended = endedTransactions(client);
  const endedBefore = ended.count;
  // The driver calls this as it sends the statement, which is after any commit that was queued ahead of it.
  const stillOpen = {
    toPostgres: () => String(ended.count === endedBefore && client.getTransactionStatus?.() !== 'I'),
  };
  return async ({ text, values }) => {
    const { rows } = await client.query({
      text: `${text} where $${values.length + 1}::text = 'true'`,
      values: [...values, stillOpen],
      rowMode: 'array',
      types: keepText,
    });
    return rows[0]?.[0];
  };
}

const endedByClient = new WeakMap<NodePostgres, { count: number }>();

function endedTransactions(client: NodePostgres): { count: number } {
  const known = endedByClient.get(client);
  if (known) return known;
  const ended = { count: 0 };
  endedByClient.set(client, ended);
  client.connection?.prependListener('readyForQuery', ({ status }: { status: string }) => {
    if (status === 'I') ended.count++;
  });
  return ended;
}
