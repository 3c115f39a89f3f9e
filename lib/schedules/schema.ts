import { sql } from 'drizzle-orm';
import { boolean, index, integer, text, uniqueIndex } from 'drizzle-orm/pg-core';
import { instant, int8, label, weir } from '../db/schema.ts';

/** The schedules of the current release, which `weir.adopt_schedules` copies here, and where each has got to. */
export const schedules = weir.table('schedules', {
  name: label('name').primaryKey(),
  cron: text('cron').notNull(),
  timezone: text('timezone').notNull(),
  /** `job` or `workflow`, and its name. */
  kind: text('kind').notNull(),
  target: text('target').notNull(),
  overlap: text('overlap').notNull(),
  /** Since when it has had this cron and zone. They owe no earlier tick. */
  since: instant('since').notNull(),
  /** The cursor: the first tick that has not been dealt with. Null until a worker has worked it out. */
  nextAt: instant('next_at'),
  /** A worker is calling its input function, and the others leave that to it until then. */
  firingUntil: instant('firing_until'),
  /** No tick up to `paused_until` is owed, so resuming only sets that. */
  paused: boolean('paused').notNull().default(false),
  pausedUntil: instant('paused_until'),
  pauseNote: text('pause_note'),
  /** The row outlives its removal for a time, so that a rollback finds its history and its pause. */
  removedAt: instant('removed_at'),
});

/** What became of each schedule's latest ticks, and of the runs that operators asked for. */
export const scheduleTicks = weir.table(
  'schedule_ticks',
  {
    id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
    schedule: label('schedule')
      .notNull()
      .references(() => schedules.name, { onDelete: 'cascade' }),
    scheduledFor: instant('scheduled_for').notNull(),
    recordedAt: instant('recorded_at').notNull().defaultNow(),
    /** A `TickOutcome`. */
    outcome: text('outcome').notNull(),
    /** Who asked, if it is not a tick of the cron. */
    requestedBy: text('requested_by'),
    /** The ticks that no worker fired in time, for which this is the one catch-up run. */
    missed: integer('missed').notNull().default(0),
    firstMissedAt: instant('first_missed_at'),
    jobId: int8('job_id'),
    runId: int8('run_id'),
    error: text('error'),
  },
  (table) => [
    index('schedule_ticks_in_order').on(table.schedule, table.id),
    uniqueIndex('schedule_ticks_once')
      .on(table.schedule, table.scheduledFor)
      .where(sql`requested_by is null`),
    uniqueIndex('schedule_ticks_requested').on(table.schedule).where(sql`outcome = 'requested'`),
  ],
);
