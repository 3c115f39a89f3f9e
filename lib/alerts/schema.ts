import { sql } from 'drizzle-orm';
import { boolean, index, integer, json, primaryKey, text, uniqueIndex, uuid } from 'drizzle-orm/pg-core';
import { instant, int8, label, weir } from '../db/schema.ts';

/** Alerts, open and past. A row with no `opened_at` is something that has not yet lasted its threshold. */
export const alerts = weir.table(
  'alerts',
  {
    id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
    kind: label('kind').notNull(),
    subject: label('subject').notNull(),
    /** What makes a finding the same one from pass to pass. */
    key: label('key').notNull(),
    firstSeenAt: instant('first_seen_at').notNull(),
    seenAt: instant('seen_at').notNull(),
    openedAt: instant('opened_at'),
    /** When a message about it was last queued. */
    announcedAt: instant('announced_at'),
    resolvedAt: instant('resolved_at'),
    /** A `Finding`. */
    finding: json('finding').notNull(),
    /** A `Tally`, for failures. */
    tally: json('tally'),
  },
  (table) => [
    uniqueIndex('alerts_unresolved').on(table.key).where(sql`resolved_at is null`),
    index('alerts_resolved').on(table.resolvedAt, table.id).where(sql`resolved_at is not null`),
  ],
);

/** One row. A pass stores what it found only if no other has since it began. */
export const alertWatch = weir.table('alert_watch', {
  single: boolean('single').primaryKey().default(true),
  passes: int8('passes').notNull().default(0),
  checkedAt: instant('checked_at'),
  /** The address of the dashboard that started last. */
  dashboardUrl: text('dashboard_url'),
});

/** Each release's channels, kept here so that a dashboard can send with no config. No operation reads `secrets`. */
export const alertChannels = weir.table(
  'alert_channels',
  {
    releaseId: text('release_id').notNull(),
    name: label('name').notNull(),
    type: text('type').notNull(),
    storedAt: instant('stored_at').notNull().defaultNow(),
    /** The whole `Channel`. */
    secrets: json('secrets').notNull(),
  },
  (table) => [primaryKey({ columns: [table.releaseId, table.name] })],
);

/** One message for one channel. It names the channel, so a retry follows a corrected URL. */
export const alertDeliveries = weir.table(
  'alert_deliveries',
  {
    id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
    /** The same on every attempt, so that a receiver can tell a repeat. */
    messageId: uuid('message_id').notNull().defaultRandom(),
    createdAt: instant('created_at').notNull().defaultNow(),
    /** Null once it is delivered or given up. */
    nextAttemptAt: instant('next_attempt_at'),
    deliveredAt: instant('delivered_at'),
    attempts: integer('attempts').notNull().default(0),
    channel: label('channel').notNull(),
    event: text('event').notNull(),
    title: text('title').notNull(),
    error: text('error'),
    alertIds: int8('alert_ids').array().notNull(),
    /** A `Message`. */
    message: json('message').notNull(),
  },
  (table) => [
    index('alert_deliveries_pending').on(table.channel, table.id).where(sql`next_attempt_at is not null`),
    index('alert_deliveries_by_channel').on(table.channel, table.id),
    index('alert_deliveries_by_alert').using('gin', table.alertIds),
  ],
);

/** Operators' thresholds. A row outlives its value, to keep its version. */
export const alertThresholds = weir.table(
  'alert_thresholds',
  {
    kind: label('kind').notNull(),
    /** Empty for every subject that has no row. */
    subject: label('subject').notNull(),
    value: int8('value'),
    version: integer('version').notNull(),
  },
  (table) => [primaryKey({ columns: [table.kind, table.subject] })],
);

/** Alerts that are not to be sent. A null kind or subject is any. */
export const alertSilences = weir.table('alert_silences', {
  id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
  kind: label('kind'),
  subject: label('subject'),
  until: instant('until'),
  note: text('note'),
  createdBy: text('created_by').notNull(),
});
