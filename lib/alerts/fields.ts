import { z } from 'zod';
import { oneOf } from '../config/fields.ts';
import { WeirError } from '../errors.ts';
import { nameSchema } from '../jobs/hints.ts';
import { type AlertKind, alertKinds, alertRules } from './kinds.ts';

/** A kind of alert. */
export const alertKind = oneOf(alertKinds);

/** The name of what an alert is about. */
export const alertSubject = nameSchema.nullish();

/** A threshold as given; its kind decides how it is read. */
export const thresholdValue = z.union(
  [z.number(), z.string()],
  "must be a count, or a duration such as '10m'",
);

/** An alert's or a silence's id. */
export const rowId = z
  .string("must be an id, which is a string of digits such as '42'")
  .trim()
  .regex(/^#?\d{1,18}$/, "must be an id, which is a string of digits such as '42'")
  .transform((id) => id.replace('#', ''));

/** Refuses a subject for a kind of alert that has none, where it would silently match nothing. */
export function refuseSubject(kind: AlertKind | null, subject: string | null): void {
  if (kind && subject && !alertRules[kind].subject) {
    throw new WeirError(
      'invalid',
      `A ${kind} alert has no subject; got "${subject}". Leave the subject out.`,
    );
  }
}
