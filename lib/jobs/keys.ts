import { z } from 'zod';
import { textFault } from './json.ts';

/** What names an enqueue or an effect. The number 7 and the text '7' are the same key. */
export type Key = string | number | bigint;

const maxLength = 1000;

/** A key, as the text that is hashed. */
export const keySchema = z
  .custom<Key>(
    (key) => typeof key === 'string' || typeof key === 'bigint' || Number.isSafeInteger(key),
    'must be a string or a whole number',
  )
  .transform((given, context) => {
    const key = String(given);
    const fault = textFault(key);
    if (fault) context.addIssue(`must not contain ${fault}`);
    else if (key === '') context.addIssue('must not be empty');
    else if (key.length > maxLength && [...key.slice(0, 2 * maxLength + 1)].length > maxLength) {
      context.addIssue('must be at most 1,000 characters');
    }
    return key;
  });

/** The options of an enqueue that are keys. */
export const keyNames = ['idempotencyKey', 'uniqueKey'] as const;
