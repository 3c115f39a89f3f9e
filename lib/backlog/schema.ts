import { boolean, integer, jsonb, text } from 'drizzle-orm/pg-core';
import { instant, int8, label, weir } from '../db/schema.ts';

/** What readers use in place of the lanes that have a group. The row exists only while there are many of those. */
export const laneSummary = weir.table('lane_summary', {
  single: boolean('single').primaryKey().default(true),
  takenAt: instant('taken_at').notNull(),
  /** How many lanes it stands for, which sets how long it serves. */
  lanes: integer('lanes').notNull(),
  /** How many groups had waiting jobs. */
  groups: integer('groups').notNull(),
  /** The groups' patterns that had settings, in order. */
  patterns: text('patterns').array().notNull(),
  /** A few rows for each handler and each pattern; see `weir.bundles`. */
  bundles: jsonb('bundles').notNull(),
  /** The groups with the most waiting jobs, longest first, and how many each had. */
  longest: text('longest').array().notNull(),
  longestWaiting: int8('longest_waiting').array().notNull(),
});

/** The names of the groups at the time of the summary, in order and many to a row, so that a search reads few rows. */
export const groupPages = weir.table('group_pages', {
  number: integer('number').primaryKey(),
  lastName: label('last_name').notNull(),
  names: text('names').array().notNull(),
  /** The same names in lower case, a line each. */
  lowered: text('lowered').notNull(),
});
