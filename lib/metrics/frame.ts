import ms from 'ms';
import type { Queryable } from '../db/connect.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { bucketOf } from './tiers.ts';
import type { Range } from './types.ts';

/** For each range: the width of a point, and the tier it is summed from. */
const resolutions: Record<Range, { width: number; step: number }> = {
  '15m': { width: 10, step: 10 },
  '1h': { width: 30, step: 10 },
  '6h': { width: 300, step: 300 },
  '24h': { width: 900, step: 300 },
  '7d': { width: 7200, step: 3600 },
  '30d': { width: 43_200, step: 43_200 },
};

/** Workers flush about once a second, so a rate over less than this would be noise. */
const shortestRateSeconds = 8;

/** The stretch of time that a chart covers, and how it is cut up. All in seconds. */
export interface Frame {
  since: number;
  now: number;
  width: number;
  step: number;
  /** When each point starts. */
  starts: number[];
}

/** The frame of a range that ends now. */
export async function readFrame(sql: Queryable, range: Range): Promise<Frame> {
  const { now } = onlyRow(await sql<{ now: number }[]>`select extract(epoch from now())::float8 as now`);
  const { width, step } = resolutions[range];
  const since = bucketOf(now - ms(range) / 1000, width) + width;
  const length = Math.floor((now - since) / width) + 1;
  return { since, now, width, step, starts: Array.from({ length }, (_, index) => since + index * width) };
}

/** The rate of the point that starts `at`, scaled to the time that it covers so that the last one is no dip. */
export function perMinute({ now, width }: Frame, at: number, countAt: (at: number) => number): number {
  const covered = Math.min(width, now - at);
  const borrowed = Math.max(0, shortestRateSeconds - covered);
  return (60 * (countAt(at) + (countAt(at - width) * borrowed) / width)) / (covered + borrowed);
}
