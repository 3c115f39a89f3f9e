import { z } from 'zod';
import { typedNumber } from '../operations/fields.ts';
import { type Duration, duration, size } from '../units.ts';
import type { LimitName, RunLimits } from './types.ts';

/** What bounds a run. */
export interface TermOptions extends RunLimits {
  /** Whether a run that would pass a limit waits for an operator, as it does by default, or fails. */
  onOverBudget?: 'hold' | 'fail';
  /** How long a run may take before it fails, not counting time paused or held. Default none. */
  deadline?: Duration;
}

/** Checked `TermOptions`, as they are stored on a run. */
export interface Terms extends Partial<Record<LimitName, number>> {
  failsOverBudget?: boolean;
  deadlineMs?: number;
}

/** A state must fit, with others, in one statement and one string. */
export const mostStateBytes = 64 * 1024 * 1024;

const stateSize = z.union(
  [typedNumber(2, mostStateBytes), size.pipe(z.number().min(2).max(mostStateBytes))],
  {
    error: "must be from 2 bytes to 64MB, as bytes or a size such as '512KB'",
  },
);

/** The rules for each limit, wherever it is given. */
export const limitFields = {
  maxTransitions: typedNumber(0, 1_000_000_000).optional(),
  maxForEachItems: typedNumber(0, 1_000_000).optional(),
  maxStateBytes: stateSize.optional(),
  maxCostUnits: typedNumber(0, 1_000_000_000_000).optional(),
  maxStartedWorkflows: typedNumber(0, 1_000_000_000).optional(),
};

/** The rules for `TermOptions`. */
export const termFields = {
  ...limitFields,
  onOverBudget: z.enum(['hold', 'fail'], "must be 'hold' or 'fail'").optional(),
  deadline: duration.refine((ms) => ms > 0, 'must be more than 0').optional(),
};

/** The terms of a definition that gives none. */
export const defaultTerms = {
  maxTransitions: 10_000,
  maxForEachItems: 10_000,
  maxStateBytes: 4 * 1024 * 1024,
  maxStartedWorkflows: 1000,
  failsOverBudget: false,
} satisfies Terms;

/** The terms that checked options set, laid over `base`. */
export function termsOf(options: z.output<z.ZodObject<typeof termFields>>, base: Terms = {}): Terms {
  const { onOverBudget, deadline } = options;
  const terms: Terms = { ...base };
  for (const limit of Object.keys(limitFields) as LimitName[]) terms[limit] = options[limit] ?? base[limit];
  if (onOverBudget) terms.failsOverBudget = onOverBudget === 'fail';
  if (deadline) terms.deadlineMs = deadline;
  return terms;
}
