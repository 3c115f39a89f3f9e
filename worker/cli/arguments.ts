import { InvalidArgumentError } from 'commander';
import { WeirError } from '../../lib/errors.ts';
import { printable } from './output/text.ts';
import type { Holding } from './piped-json.ts';

/** Commander keeps the last of a repeated option, so `--tag a --tag b` would act on every job tagged b. */
export function once(value: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError('A filter takes one value for each option.');
  return value;
}

/** Gathers the values of an option that may be repeated. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Reads an option as a whole number. */
export function integer(text: string): number {
  if (!/^-?\d+$/.test(text.trim())) throw new InvalidArgumentError('Write a whole number, in digits alone.');
  return Number(text);
}

/** Reads an argument as JSON, or standard input if it is `-`. `what` names it in the error. */
export async function readJsonArgument(
  what: string,
  argument: string | undefined,
  holding: Holding = 'input',
): Promise<unknown> {
  if (argument === undefined) return undefined;
  const text = argument === '-' ? await (await import('./piped-json.ts')).readPipedJson(holding) : argument;
  const { decodeJson } = await import('../../lib/jobs/json.ts');
  try {
    return decodeJson(text);
  } catch (error) {
    if (error instanceof WeirError) throw error;
    const advice = argument === '-' ? '' : ` Quote it, as in '{"to": "ada"}'.`;
    throw new WeirError(
      'invalid',
      `The ${what} is not JSON (${printable((error as Error).message)}).${advice}`,
    );
  }
}
