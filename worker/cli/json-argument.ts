import { WeirError } from '../../lib/errors.ts';
import { decodeJson } from '../../lib/jobs/json.ts';
import { printable } from './output/text.ts';
import { readStdin } from './read-stdin.ts';

/** Reads an argument that is JSON, or `-` for standard input. `what` begins the error's sentence. */
export async function readJsonArgument(what: string, argument: string | undefined): Promise<unknown> {
  if (argument === undefined) return undefined;
  const text = argument === '-' ? await readStdin() : argument;
  try {
    return decodeJson(text);
  } catch (error) {
    if (error instanceof WeirError) throw error;
    const advice = argument === '-' ? '' : ` Quote it, as in '{"to": "ada"}'.`;
    throw new WeirError('invalid', `${what} is not JSON (${printable((error as Error).message)}).${advice}`);
  }
}
