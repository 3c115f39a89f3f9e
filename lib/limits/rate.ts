import ms from 'ms';
import type { RateLimit } from './types.ts';

/** The shortest and the longest window of a rate limit, in milliseconds. */
export const rateWindows = { shortest: ms('100ms'), longest: ms('31d') };

const windowUnits = [
  ['day', ms('1d')],
  ['hour', ms('1h')],
  ['minute', ms('1m')],
  ['second', ms('1s')],
] as const;

/** A window's exact length as it follows "per": `minute`, `90 seconds`. */
export function describeWindow(per: number): string {
  const [unit, length] = windowUnits.find(([, length]) => per % length === 0) ?? ['millisecond', 1];
  return per === length ? unit : `${(per / length).toLocaleString('en')} ${unit}s`;
}

/** Such as `600 per minute`. */
export function describeRate(rate: RateLimit | null): string | null {
  return rate && `${rate.units.toLocaleString('en')} per ${describeWindow(rate.per)}`;
}
