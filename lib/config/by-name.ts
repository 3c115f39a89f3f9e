import { z } from 'zod';
import { nameSchema } from '../jobs/hints.ts';

/** An option that is an object keyed by names; `what` says in the error what they name. */
export function byName<Value extends z.ZodType>(value: Value, what = 'name') {
  return z.record(nameSchema, value, `must be an object with a key for each ${what}`);
}
