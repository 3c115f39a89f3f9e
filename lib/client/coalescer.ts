import { setTimeout as sleep } from 'node:timers/promises';
import type { Sql } from '../db/connect.ts';
import { type BulkWrite, fitsStatement, runOn, writeItems } from '../db/statement.ts';
import { WeirError } from '../errors.ts';

/** Writes a call's items, all or none, and resolves with their answers once they are committed. */
export type Coalescer<Item> = (items: Item[]) => Promise<string[]>;

interface Call<Item> {
  items: Item[];
  characters: number;
  mayWait: boolean;
  blockedSince?: number;
  resolve(answers: string[]): void;
  reject(error: unknown): void;
}

// One statement can run while another waits for its commit. More would only make each smaller.
const maxStatementsInFlight = 2;

// How long a statement waits for a key: long enough for another client's commit, and too short to notice when the
// holder is an open transaction. The search for the calls that are blocked hardly waits at all.
const patience = { usual: '25ms', searching: '1ms' };

/** Ends a statement that gives up on a lock. Its commit, which queues behind others, waits as long as it takes. */
const givingUpAfter = (wait: string) =>
  `, set_config('lock_timeout', '0', true) where set_config('lock_timeout', '${wait}', true) is not null`;

const longestPauseMs = 500;
const longestBlockMs = 30_000;

/** Shares statements, and so commits, among the calls that arrive together or while others are in flight. */
export function createCoalescer<Item>(sql: Sql, bulk: BulkWrite<Item>): Coalescer<Item> {
  const run = runOn(sql);
  const waiting: Call<Item>[] = [];
  let inFlight = 0;
  let scheduled = false;
  let lastRetry: Promise<unknown> = Promise.resolve();

  function schedule(): void {
    if (scheduled || waiting.length === 0 || inFlight === maxStatementsInFlight) return;
    scheduled = true;
    // No timer: this runs as soon as the callers that are ready now have had their turn.
    process.nextTick(flush);
  }

  function flush(): void {
    scheduled = false;
    while (waiting.length > 0 && inFlight < maxStatementsInFlight) {
      inFlight++;
      void send(takeStatement(waiting)).then(() => {
        inFlight--;
        schedule();
      });
    }
  }

  async function send(calls: Call<Item>[], wait = patience.usual, pauseMs = 10): Promise<void> {
    try {
      const items: Item[] = [];
      for (const call of calls) for (const item of call.items) items.push(item);
      const statement = bulk.statement(items);
      if (calls.some((call) => call.mayWait)) statement.text += givingUpAfter(wait);
      const answers = (await run(statement)).split(',');
      let next = 0;
      for (const call of calls) {
        call.resolve(answers.slice(next, next + call.items.length));
        next += call.items.length;
      }
    } catch (error) {
      const code = error instanceof sql.PostgresError ? error.code : '';
      const blocked = /^(55P03|40P01|40001)/.test(code) && calls.some((call) => call.mayWait);
      // After any other error, such as a lost connection, it may have committed, and must not be sent again.
      const refusedData = /^(22|23|54|P0)/.test(code);
      if (calls.length > 1 && (blocked || refusedData)) {
        for (const some of divide(calls, blocked)) await send(some, blocked ? patience.searching : wait);
      } else if (blocked) {
        void retryAside(calls[0] as Call<Item>, pauseMs);
      } else {
        for (const call of calls) call.reject(error);
      }
    }
  }

  /** Blocked calls take turns on one connection, so that any number of them leave the pool to the rest. */
  async function retryAside(call: Call<Item>, pauseMs: number): Promise<void> {
    call.blockedSince ??= performance.now();
    if (performance.now() - call.blockedSince > longestBlockMs) {
      const message =
        `Nothing was written, because another transaction has held the same key for ${longestBlockMs / 1000} s. ` +
        'Try again once it has ended; the Database screen names the oldest one.';
      return call.reject(new WeirError('conflict', message));
    }
    await sleep(pauseMs);
    lastRetry = lastRetry.then(() => send([call], patience.usual, Math.min(2 * pauseMs, longestPauseMs)));
  }

  return (items) => {
    const characters = items.reduce((sum, item) => sum + bulk.charactersOf(item), 0);
    if (!fitsStatement(items.length, characters))
      return sql.begin((tx) => writeItems(runOn(tx), bulk, items));
    const mayWait = bulk.mayWait !== undefined && items.some(bulk.mayWait);
    return new Promise((resolve, reject) => {
      waiting.push({ items, characters, mayWait, resolve, reject });
      schedule();
    });
  };
}

function takeStatement<Item>(waiting: Call<Item>[]): Call<Item>[] {
  let items = 0;
  let characters = 0;
  const end = waiting.findIndex((call) => {
    items += call.items.length;
    characters += call.characters;
    return !fitsStatement(items, characters);
  });
  return waiting.splice(0, end === -1 ? waiting.length : end);
}

/** Two parts of a statement that failed, to find the call at fault. */
function divide<Item>(calls: Call<Item>[], blocked: boolean): Call<Item>[][] {
  const free = blocked ? calls.filter((call) => !call.mayWait) : [];
  if (free.length > 0) return [free, calls.filter((call) => call.mayWait)];
  const half = calls.length >> 1;
  return [calls.slice(0, half), calls.slice(half)];
}
