import bytes from 'bytes';
import { WeirError } from '../../lib/errors.ts';
import { readAtMost } from '../../lib/jobs/input-text.ts';

/** Standard input as text, without a byte order mark or the newline that ends it. `advice` is for too much of it. */
export async function readStdin(maxBytes: number, advice: string): Promise<string> {
  const content = await readAtMost(process.stdin, maxBytes);
  if (!content) {
    throw new WeirError('invalid', `Standard input is over the limit of ${bytes(maxBytes)}. ${advice}`);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(content).replace(/\r?\n$/, '');
  } catch {
    throw new WeirError('invalid', 'Standard input is not UTF-8. Save or convert it as UTF-8.');
  }
}
