import ms from 'ms';
import { z } from 'zod';
import { oneOf } from '../config/fields.ts';
import { wholeNumber } from '../config/validate.ts';
import { textFault } from '../jobs/json.ts';
import { ranges } from '../metrics/types.ts';
import { duration } from '../units.ts';

/** A whole number, or one typed as `12`, ` 12 ` or `1,000`. Other text is refused, so a blank is never zero. */
export function typedNumber(min: number, max: number) {
  const typed = /^\s*(\d+|[1-9]\d{0,2}(,\d{3})+)\s*$/;
  return z.preprocess(
    (value: number | string) =>
      typeof value === 'string' && typed.test(value) ? Number(value.replaceAll(',', '')) : value,
    wholeNumber(min, max),
  );
}

/** Text that a person wrote, without the space around it. */
export function typedText(maxLength: number) {
  return z
    .string('must be text')
    .trim()
    .max(maxLength, `must be at most ${maxLength} characters`)
    .refine((text) => !textFault(text), 'must not contain a NUL character or a lone surrogate');
}

/** How far back a chart goes. */
export const chartRange = oneOf(ranges).default('1h');

/** An id as a person types it. Lists show it as `#42`, so that is read too. */
export function typedId(whose: string) {
  const rule = `must be ${whose} id, which is a string of digits such as '42'`;
  return z
    .string(rule)
    .trim()
    .regex(/^#?\d{1,18}$/, rule)
    .transform((id) => id.replace(/^#?0*(?=\d)/, ''));
}

/** A job's id. */
export const jobId = typedId("a job's");

/** A `bigint` that Weir wrote into a cursor. */
export const digits = z.string().regex(/^\d{1,18}$/);

const isoTime = (precision?: number) =>
  z.iso.datetime({ offset: true, precision }).transform((text) => new Date(text));

/** The ways to write a date with its time zone, with and without seconds, as members of a union. */
export const isoTimes = [isoTime(), isoTime(z.TimePrecision.Minute)] as const;

const expiryRule =
  "must be a duration such as '2h', or a date with its time zone such as '2030-01-31T09:00:00Z'";

/** When a pause or an override ends: a date, or milliseconds from now by the database's clock. */
export const expiry = z.union(
  [
    z.date(),
    ...isoTimes,
    // The upper bound catches a timestamp passed as a number.
    duration.pipe(z.number().max(ms('10y'), 'must be at most 10 years; pass a point in time as a Date')),
  ],
  expiryRule,
);
