import type { Fragment } from 'postgres';
import type { Queryable, Sql } from '../db/connect.ts';

/** Runs several reads on one snapshot, so that a job moving between states is seen exactly once. */
export function inSnapshot<Result>(sql: Sql, read: (tx: Queryable) => Promise<Result>): Promise<Result> {
  return sql.begin('isolation level repeatable read read only', async (tx) => {
    await planForReads(tx);
    return read(tx);
  }) as Promise<Result>;
}

/**
 * Settings for the rest of a transaction. Compiling these queries, or starting parallel workers for them, takes
 * longer than running them. A queue's tables change size faster than cached plans and statistics follow, and a
 * bitmap scan chosen on stale ones reads every match to return a page. A frozen caller must not hold back vacuum.
 */
export function planForReads(sql: Queryable): Fragment {
  return sql`
    select set_config('jit', 'off', true), set_config('max_parallel_workers_per_gather', '0', true),
      set_config('plan_cache_mode', 'force_custom_plan', true), set_config('enable_bitmapscan', 'off', true),
      set_config('work_mem', '32MB', true), set_config('idle_in_transaction_session_timeout', '30s', true)`;
}

const readsOnKeptPlans = new WeakMap<Queryable, number>();

/**
 * Inside `inSnapshot`, runs reads that take longer to plan than to run on plans that the connection keeps. Those go
 * by indexes throughout, so that one made while the tables were empty still serves when they are full. So do any reads
 * that are sent beside them.
 */
export async function onKeptPlans<Result>(tx: Queryable, read: () => Promise<Result>): Promise<Result> {
  const plan = (mode: string, seqscan: string) =>
    tx`select set_config('plan_cache_mode', ${mode}, true), set_config('enable_seqscan', ${seqscan}, true)`.execute();
  const count = (by: number) => readsOnKeptPlans.set(tx, (readsOnKeptPlans.get(tx) ?? 0) + by).get(tx);
  const [, result] = await Promise.all([count(1) === 1 && plan('force_generic_plan', 'off'), read()]);
  if (count(-1) === 0) await plan('force_custom_plan', 'on');
  return result;
}

/** The row of a query that always has exactly one. */
export function onlyRow<Row>([row]: readonly Row[]): Row {
  if (row === undefined) throw new Error('A query that always returns a row returned none.');
  return row;
}
