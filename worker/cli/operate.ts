import { type Command, Option } from 'commander';
import type { z } from 'zod';
import { databaseFailure } from '../../lib/db/failures.ts';
import { type ErrorCode, WeirError } from '../../lib/errors.ts';
import type { Page } from '../../lib/jobs/types.ts';
import type { Operation } from '../../lib/operations/operation.ts';
import { describeError } from './describe-error.ts';
import { printableLines } from './output/text.ts';

/** Any other failure, bad usage included, exits with 1. */
const EXIT_CODES: Partial<Record<ErrorCode, number>> = {
  not_found: 3,
  conflict: 4,
  over_budget: 4,
  unavailable: 5,
};

/** Adds a subcommand that, like every one that performs an operation, takes `--json`. */
export function verb(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option('--json', 'print the result as JSON');
}

/** Adds the options of a list that comes in pages. */
export function paged(command: Command): Command {
  return command
    .option('--limit <n>', 'how many to list, up to 1000 (default: 50)')
    .option('--cursor <cursor>', 'continue an earlier list');
}

/** Adds the options of a pause or an override. */
export function annotated(command: Command): Command {
  return command
    .option('--until <when>', 'end it by itself: after a duration such as 2h, at an ISO time, or none')
    .option('--note <text>', 'say why, for whoever looks next')
    .option('--if-version <n>', 'fail if someone has edited it since that version');
}

/** Reads `none` as null in these options. Commander would turn a parser's null into ''. */
export function withNulls(options: Record<string, unknown>, ...keys: string[]): Record<string, unknown> {
  const lifted = keys.filter((key) => options[key] === 'none');
  return { ...options, ...Object.fromEntries(lifted.map((key) => [key, null])) };
}

/** The required `--role`; the operation checks its value. */
export function roleOption(): Option {
  return new Option('--role <role>', 'viewer, operator or admin').makeOptionMandatory();
}

/** Tells the person at the terminal something that is no part of the result, so that pipes do not get it. */
export function remark(text: string): void {
  console.error(printableLines(text));
}

/** Shows a page's items as `render` does, and says when there are none or more. */
export function showPage<Item>(noun: string, render: (items: Item[]) => string) {
  return ({ items, nextCursor }: Page<Item>): string => {
    if (items.length > 0) console.log(render(items));
    if (nextCursor) remark(`For the next page, add --cursor ${nextCursor}`);
    else if (items.length === 0) remark(`No ${noun}.`);
    return '';
  };
}

/**
 * Performs an operation with a command's options as its input, and prints the result: as JSON with
 * `--json`, or else as `show` words it. A failure is printed too, and sets the exit code.
 */
export async function operate<Schema extends z.ZodType, Result>(
  operation: Operation<Schema, Result>,
  { json, ...input }: Record<string, unknown>,
  show: (result: Result) => string,
): Promise<Result | undefined> {
  const [{ cliActor }, { connect }, { resolveDatabaseUrl }, { perform }] = await Promise.all([
    import('../../lib/auth/cli-actor.ts'),
    import('../../lib/db/connect.ts'),
    import('../../lib/db/url.ts'),
    import('../../lib/operations/operation.ts'),
  ]);
  const sql = connect(resolveDatabaseUrl(), { maxConnections: 2 });
  try {
    const result = await perform(operation, { sql, actor: cliActor() }, input);
    const text = json ? JSON.stringify(result, null, 2) : show(result);
    if (text) console.log(printableLines(text));
    return result;
  } catch (error) {
    remark(`error: ${describeError(error)}`);
    const code = error instanceof WeirError ? error.code : databaseFailure(error) && 'unavailable';
    process.exitCode = (code && EXIT_CODES[code]) || 1;
    return undefined;
  } finally {
    await sql.end({ timeout: 5 });
  }
}
