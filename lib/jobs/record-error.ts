import { inspect } from 'node:util';
import { masked } from './mask.ts';
import type { RecordedError } from './types.ts';

const longest = { name: 200, message: 2_000, stack: 8_000 };
const brief = { depth: 3, maxArrayLength: 20, maxStringLength: longest.message, breakLength: 120 };

/** Turns anything that was thrown into a bounded record that Postgres accepts. It never throws. */
export function recordError(thrown: unknown): RecordedError {
  try {
    if (!isErrorLike(thrown)) {
      const message =
        thrown && typeof thrown === 'string' ? thrown : `The handler threw ${inspect(thrown, brief)}`;
      return { name: 'Error', message: cleanText(message, longest.message) };
    }
    const name = String(thrown.name || 'Error');
    return {
      name: cleanText(name, longest.name),
      message: cleanText(thrown.message || String(thrown.code || name), longest.message),
      stack: cleanText(describeChain(thrown), longest.stack) || undefined,
    };
  } catch {
    return { name: 'Error', message: 'The handler threw a value that could not be read.' };
  }
}

interface ErrorLike {
  message: string;
  name?: unknown;
  code?: unknown;
  stack?: unknown;
  cause?: unknown;
}

function isErrorLike(value: unknown): value is ErrorLike {
  return typeof (value as ErrorLike | null | undefined)?.message === 'string';
}

/** Stacks alone: an error's other properties often hold requests, and with them credentials. */
function describeChain(error: ErrorLike): string {
  const stacks: string[] = [];
  let link: unknown = error;
  for (; isErrorLike(link) && stacks.length < 4; link = link.cause) {
    const { message, stack } = link;
    const text = typeof stack === 'string' ? stack : link === error ? '' : message;
    // A huge message would otherwise push the frames out of the record.
    const at = message.length > longest.message ? text.indexOf(message) : -1;
    stacks.push(
      at < 0 ? text : text.slice(0, at) + cleanText(message, 200) + text.slice(at + message.length),
    );
  }
  if (typeof link === 'string') stacks.push(cleanText(link, longest.message));
  return stacks.filter(Boolean).join('\nCaused by: ');
}

/** Drivers and `fetch` quote whole URLs in their errors, which viewers read and alerts send on. */
const urlPassword = /(:\/\/[^\s/?#:]*:)[^\s/?#"']+@/g;

/** Cuts text to a limit, masks the passwords of URLs, and replaces what Postgres would refuse. */
export function cleanText(given: string, limit: number): string {
  // The margin keeps the cut from hiding the `@` that shows a password to be one.
  const text = given.slice(0, limit + 4000).replace(urlPassword, `$1${masked}@`);
  const cut = text.length > limit ? `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')}…` : text;
  return cut.toWellFormed().replaceAll('\0', '\uFFFD');
}
