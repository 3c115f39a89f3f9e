import type { PendingQuery, Row, Sql, TransactionSql } from 'postgres';

/** What a pool has found at the other end. */
export interface Surroundings {
  /** Something stands in between, so the next transaction may be in another session. */
  pooled: boolean;
  readCommitted: boolean;
}

/** A pool that adapts, and what the driver must tell it. */
export interface Adapted {
  sql: Sql;
  surroundings(): Promise<Surroundings>;
  /** The next connection may be to another server, or get new defaults. */
  noteClosed(): void;
  /** A commit was cancelled while it waited for a standby, which Postgres reports as a success with a warning. */
  noteUnreplicated(): void;
}

type Query = PendingQuery<Row[]>;

/** A transaction whose client has gone without a word must not keep its locks until TCP notices. */
const IDLE_LIMIT = "set local idle_in_transaction_session_timeout = '30s'";

/** Statements that take no snapshot, or cannot share a transaction. */
const UTILITY =
  /^\s*(alter|analyze|begin|checkpoint|commit|create|drop|listen|rollback|set|show|unlisten|vacuum)\b/i;

const STARTERS = ['then', 'catch', 'finally', 'execute'] as const;

/**
 * Makes a pool behave the same wherever it connects. Weir's SQL is written for read committed, which a pooler
 * lets nobody choose for a session; so under another default each statement asks for it, in the same round trip.
 * With `choosePrepare`, statements are named only if nothing stands in between, since not every pooler keeps them.
 * The first statement waits for one query that finds these things out.
 */
export function adapt(pool: Sql, choosePrepare: boolean): Adapted {
  let known: Surroundings | undefined;
  let probing: Promise<Surroundings> | undefined;
  let unreplicated = 0;

  async function probe(): Promise<Surroundings> {
    const rows = await pool.unsafe(
      "select pg_backend_pid() as pid, current_setting('default_transaction_isolation') as isolation",
    );
    // A pooler makes up the process id that it gives its clients.
    known = {
      pooled: rows[0]?.pid !== rows.state.pid,
      readCommitted: rows[0]?.isolation === 'read committed',
    };
    if (choosePrepare) pool.options.prepare = !known.pooled;
    return known;
  }

  function surroundings(): Promise<Surroundings> {
    if (known) return Promise.resolve(known);
    probing ??= probe().finally(() => {
      probing = undefined;
    });
    return probing;
  }

  const whenKnown = <Result>(act: () => Promise<Result>): Promise<Result> =>
    known ? act() : surroundings().then(act);

  /** Gives a query that is still lazy, and can still be a fragment or part of a batch. */
  function divert(query: Query, run: () => Promise<unknown>): Query {
    let started: Promise<unknown> | undefined;
    const start = () => (started ??= run());
    return Object.assign(query, {
      // biome-ignore lint/suspicious/noThenProperty: a query is a promise already.
      then: (...reactions: []) => start().then(...reactions),
      catch: (reaction: () => unknown) => start().catch(reaction),
      finally: (reaction: () => unknown) => start().finally(reaction),
      execute() {
        void start();
        return query;
      },
    });
  }

  function restore(query: Query): Query {
    for (const starter of STARTERS) Reflect.deleteProperty(query, starter);
    return query;
  }

  async function runAlone(query: Query, text: string): Promise<unknown> {
    const { readCommitted } = known ?? (await surroundings());
    restore(query);
    if (readCommitted || UTILITY.test(text)) return query;
    return (await pool.batch([pool`set transaction_isolation = 'read committed'`, query]))[1];
  }

  /** The warning does not say whose commit it was, so every write that was under way is in doubt. */
  async function replicated<Result>(write: () => Promise<Result>): Promise<Result> {
    const before = unreplicated;
    const result = await write();
    if (unreplicated === before) return result;
    const message = 'No synchronous standby confirmed the commit in time, so a failover may undo it.';
    throw Object.assign(new Error(message), { code: 'UNREPLICATED' });
  }

  function tagged(strings: TemplateStringsArray, ...values: never[]): unknown {
    const query = pool(strings, ...values);
    if (known?.readCommitted || !(query instanceof Promise)) return query;
    return divert(query, () => runAlone(query, strings[0] as string));
  }

  const overrides = {
    unsafe(...given: Parameters<Sql['unsafe']>) {
      const query = pool.unsafe(...given) as Query;
      // Without values it is a script, which a batch cannot carry.
      const hasValues = Array.isArray(given[1]) && given[1].length > 0;
      return hasValues ? divert(query, () => replicated(() => runAlone(query, given[0]))) : query;
    },
    batch: (queries: Query[]) => whenKnown(() => pool.batch(queries.map(restore))),
    begin(...given: [Work] | [string, Work]) {
      const [mode, work] = given.length === 1 ? ['', given[0]] : given;
      const isolated = /isolation/i.test(mode) ? mode : `isolation level read committed ${mode}`;
      const begin = () =>
        pool.begin(isolated, (tx) => {
          // The transaction fails if this does.
          tx.unsafe(IDLE_LIMIT).catch(() => {});
          return work(tx);
        });
      return replicated(() => whenKnown(begin));
    },
  };

  return {
    sql: Object.assign(Object.setPrototypeOf(tagged, pool), overrides),
    surroundings,
    noteClosed() {
      known = undefined;
    },
    noteUnreplicated() {
      unreplicated++;
    },
  };
}

type Work = (tx: TransactionSql) => unknown;
