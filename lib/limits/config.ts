import type { z } from 'zod';
import { optionsObject, wholeNumber } from '../config/validate.ts';
import { type Duration, duration } from '../units.ts';
import { rateWindows } from './rate.ts';
import type { Limits } from './types.ts';

/** The limits of a queue or a group, as a config or an edit gives them. Null is no limit. */
export interface LimitOptions extends Partial<Omit<Limits, 'rateLimit'>> {
  /** The most cost units that may start in any window of this length, such as `{ units: 600, per: '1m' }`. */
  rateLimit?: { units: number; per: Duration } | null;
}

/** The most that a budget or a rate may be. */
export const mostUnits = 1_000_000_000;

const per = duration.refine(
  (length) => length >= rateWindows.shortest && length <= rateWindows.longest,
  "must be from '100ms' to '31d'; a bare number is milliseconds",
);

/** The rules for limits, with whole numbers read by `number`. */
export function limitFieldsOf<Whole extends z.ZodType<number>>(number: (min: number, max: number) => Whole) {
  return {
    costBudget: number(0, mostUnits).nullish(),
    concurrencyLimit: number(1, 1_000_000).nullish(),
    rateLimit: optionsObject({ units: number(1, mostUnits), per }).nullish(),
  };
}

/** The rules for a config's limits. */
export const limitFields = limitFieldsOf(wholeNumber);
