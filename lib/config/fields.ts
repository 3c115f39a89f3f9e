import { z } from 'zod';

/** One of a few words, which the error lists. */
export function oneOf<const Values extends readonly string[]>(values: Values) {
  return z.enum(values, `must be one of ${values.join(', ')}`);
}

/** Whether an option is a function rather than a value. */
export const isFunction = (value: unknown) => typeof value === 'function';

/** An option that takes a function. */
export const callback = z.custom<(...parameters: unknown[]) => unknown>(isFunction, 'must be a function');
