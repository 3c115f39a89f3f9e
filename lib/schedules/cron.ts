import { Cron } from 'croner';
import { mostMissed, type Timing } from './types.ts';

/** A tick that is fired later than this was missed, and its run is a catch-up. */
export const graceMs = 60_000;

// By default only a single time of day survives a change of the clocks, and `30 2,14 * * *` would skip or double a tick.
const parse = ({ cron, timezone }: Timing) => new Cron(cron, { timezone, fixedTimeRule: 'no-wildcard' });

/** Why a cron cannot be used, as the end of a sentence about it. */
export function cronFault(cron: string): string | undefined {
  const fields = cron.split(' ').length;
  if (!cron.startsWith('@') && fields !== 5 && fields !== 6) {
    return "must have five fields, or six with seconds first, such as '30 2 * * *'";
  }
  try {
    if (!parse({ cron, timezone: 'UTC' }).nextRun()) return 'names a day that never comes';
  } catch (error) {
    return `is not a valid cron (${(error as Error).message.replace(/^CronPattern: |\.$/g, '')})`;
  }
}

/** The first `count` ticks after a time. */
export function ticksAfter(timing: Timing, after: Date, count: number): Date[] {
  return parse(timing).nextRuns(count, after);
}

/** Where a schedule has got to. */
export interface Cursor extends Timing {
  since: Date;
  nextAt: Date | null;
  paused: boolean;
  pausedUntil: Date | null;
}

/** The one run that stands for all the ticks that are due. */
export interface Owed {
  scheduledFor: Date;
  missed: number;
  firstMissedAt: Date | null;
}

/** The first tick that is neither dealt with nor covered by a pause. Null if it is paused with no end. */
export function firstOwed(cursor: Cursor): Date | null {
  const { since, nextAt, paused, pausedUntil } = cursor;
  const first = nextAt ?? parse(cursor).nextRun(since);
  if (!paused || !first) return first;
  if (!pausedUntil) return null;
  return first > pausedUntil ? first : parse(cursor).nextRun(latest(since, pausedUntil));
}

/** What a schedule owes at `now`, if anything. */
export function owedAt(cursor: Cursor, now: Date): Owed | null {
  const first = firstOwed(cursor);
  if (!first || first > now) return null;
  const cron = parse(cursor);
  let last = first;
  let passed = 0;
  // The first may be left from an earlier cron, and this one owes nothing from before it was deployed.
  for (let tick = cron.nextRun(latest(first, cursor.since)); tick && tick <= now; tick = cron.nextRun(tick)) {
    last = tick;
    if (++passed < mostMissed) continue;
    last = cron.previousRuns(1, new Date(now.getTime() + 1))[0] ?? tick;
    break;
  }
  const missed = Math.min(mostMissed, passed + (now.getTime() - last.getTime() > graceMs ? 1 : 0));
  return { scheduledFor: last, missed, firstMissedAt: missed > 0 ? first : null };
}

const latest = (a: Date, b: Date) => (a > b ? a : b);
