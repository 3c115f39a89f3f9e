import { describeRate } from '@/lib/limits/rate.ts';
import type { Limits, RateLimit } from '@/lib/limits/types.ts';
import { type Reading, readWholeNumber } from '../ui/read-number.ts';

/** The words for each limit, and the least it may be. */
export const limitFields: Record<keyof Limits, { label: string; unit: string; least: number }> = {
  costBudget: { label: 'Cost budget', unit: 'units', least: 0 },
  concurrencyLimit: { label: 'Concurrency limit', unit: 'jobs', least: 1 },
  rateLimit: { label: 'Rate limit', unit: 'units', least: 1 },
};

/** A rate limit, which may be `none`. */
export const formatRate = (rate: RateLimit | null): string => describeRate(rate) ?? 'none';

/** A limit as it stands in the form. */
export interface LimitDraft {
  text: string;
  unlimited: boolean;
}

/** The draft that shows `value`. */
export const draftOf = (value: number | null): LimitDraft => ({
  text: value?.toLocaleString('en-US') ?? '',
  unlimited: value === null,
});

/** Reads a limit as people type it; null is no limit. */
export function readLimit(field: keyof Limits, { text, unlimited }: LimitDraft): Reading<number | null> {
  if (unlimited) return { value: null };
  const { label, least } = limitFields[field];
  const reading = readWholeNumber(label, text, 'Type a number, or tick “No limit”.');
  return reading.value !== undefined && reading.value < least
    ? { problem: `${label} must be at least ${least}. To start nothing, pause instead.` }
    : reading;
}
