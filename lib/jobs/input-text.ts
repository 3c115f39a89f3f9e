import { WeirError } from '../errors.ts';
import { figure } from '../operations/wording.ts';
import { type JsonLimits, maxDepth, sizeOption, tooLarge } from './json.ts';

/** Room for all that a request says besides an input or a result. So little is also harmless to parse. */
export const envelopeBytes = 64 * 1024;

/** How much text may carry a value. Its limit is on compact JSON, and others indent, or write a byte as six. */
export function mostTextBytes({ maxBytes }: JsonLimits): number {
  return Math.max(16 * 1024 * 1024, 6 * maxBytes + envelopeBytes);
}

/** A sentence that states a limit, for an error about the text around the value. */
export function describeLimit({ what, maxBytes }: JsonLimits): string {
  return `One ${what} may be ${figure(maxBytes)} bytes of JSON (${sizeOption(what)}).`;
}

/** All of a stream, or nothing as soon as it is longer than `maxBytes`. */
export async function readAtMost(
  stream: AsyncIterable<Uint8Array>,
  maxBytes: number,
): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/**
 * Refuses JSON text that is far past a limit, by its brackets and commas alone: parsed, `[{},{},…]` takes twenty
 * times its size. What is nearer a limit is left to `encodeJson`, which names the place.
 * If the text holds a list of values, `listDepth` is the number of brackets around each.
 * Gives the number of commas at that depth, which is about the list's length; 0 for a short text.
 */
export function refuseFarPastLimits(text: string, limits: JsonLimits, listDepth = 0): number {
  if (text.length <= envelopeBytes) return 0;
  let depth = 0;
  let marks = 0;
  let commas = 0;
  let quoted = false;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (quoted) {
      if (char === '\\') at++;
      else if (char === '"') quoted = false;
      continue;
    }
    if (char === '"') quoted = true;
    else if (char === '[' || char === '{') depth++;
    else if (char === ']' || char === '}') depth--;
    else if (char !== ',') continue;
    else if (depth === listDepth) commas++;

    marks = depth <= listDepth ? 0 : marks + 1;
    if (marks > limits.maxBytes + envelopeBytes) throw tooLarge(limits);
    if (depth > 2 * maxDepth) {
      throw new WeirError('invalid', `${limits.what} is nested past the limit of ${maxDepth} levels.`);
    }
  }
  return commas;
}
