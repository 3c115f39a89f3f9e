import type { Queryable } from './connect.ts';

/**
 * A write that can run on any driver: `select EXPRESSION`, with no other clause, that gives text and never
 * null. Text goes in and text comes out, because every driver, however it is set up, leaves text alone.
 */
export interface Statement {
  text: string;
  values: string[];
}

/** Runs a statement, in a transaction or alone, and resolves with its one value. */
export type RunStatement = (statement: Statement) => Promise<string>;

/** How items of one kind are written, many to a statement. */
export interface BulkWrite<Item> {
  /** Its value lists an answer for each item, in order, with commas between. */
  statement(items: Item[]): Statement;
  /** How much of a statement an item takes up, at most. */
  charactersOf(item: Item): number;
  /** Whether someone's open transaction can make it wait, as one that has written the same key does. */
  mayWait?(item: Item): boolean;
  /** For items that fill several statements: what to run first, in the same transaction. */
  prelude?(items: Item[]): Statement[];
}

/** Whether one statement may carry this much. A single item that is larger still gets one to itself. */
export function fitsStatement(items: number, characters: number): boolean {
  return items <= 10_000 && characters <= 4_000_000;
}

/** Cuts items into runs that each fit a statement. */
export function splitIntoStatements<Item>(items: Item[], charactersOf: (item: Item) => number): Item[][] {
  const runs: Item[][] = [];
  let current: Item[] = [];
  let characters = 0;
  for (const item of items) {
    const size = charactersOf(item);
    if (current.length > 0 && !fitsStatement(current.length + 1, characters + size)) {
      runs.push(current);
      current = [];
      characters = 0;
    }
    current.push(item);
    characters += size;
  }
  return [...runs, current];
}

/** Writes items in as many statements as they need. The first is handed to `run` synchronously. */
export async function writeItems<Item>(
  run: RunStatement,
  bulk: BulkWrite<Item>,
  items: Item[],
): Promise<string[]> {
  const runs = splitIntoStatements(items, bulk.charactersOf);
  if (runs.length > 1) for (const statement of bulk.prelude?.(items) ?? []) await run(statement);
  const answers: string[][] = [];
  for (const some of runs) answers.push((await run(bulk.statement(some))).split(','));
  return answers.flat();
}

/** Runs statements on one of Weir's own connections. */
export function runOn(sql: Queryable): RunStatement {
  return async ({ text, values }) => {
    const [row] = await sql.unsafe(text, values, { prepare: true }).values();
    return row?.[0] as string;
  };
}
