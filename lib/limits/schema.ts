import { sql } from 'drizzle-orm';
import { boolean, index, integer, jsonb, primaryKey, text } from 'drizzle-orm/pg-core';
import { instant, int8, label, weir } from '../db/schema.ts';

/** What is set for a queue, a group or a pattern of either. `weir.limits` resolves these rows. */
export const settings = weir.table(
  'settings',
  {
    /** `queue`, `group` or `pool`. */
    scope: label('scope').notNull(),
    name: label('name').notNull(),
    /** The name as a LIKE pattern, if it has a `*`. */
    pattern: text('pattern').generatedAlwaysAs(
      sql`case when strpos(name, '*') > 0 then replace(replace(replace(replace(name, '!', '!!'), '%', '!%'), '_', '!_'), '*', '%') end`,
    ),
    /** From the config, such as `costBudget` and `concurrencyLimit`. */
    defaults: jsonb('defaults').notNull().default({}),
    /** From an operator, in the same shape. A null field lifts the limit; a missing one changes nothing. */
    override: jsonb('override').notNull().default({}),
    overrideUntil: instant('override_until'),
    overrideNote: text('override_note'),
    paused: boolean('paused').notNull().default(false),
    pausedUntil: instant('paused_until'),
    pauseNote: text('pause_note'),
    /** Counts operators' edits, so that two people editing at once get a conflict. */
    version: integer('version').notNull().default(0),
  },
  (table) => [
    primaryKey({ columns: [table.scope, table.name] }),
    index('settings_patterns').on(table.scope).where(sql`pattern is not null`),
  ],
);

/**
 * The cost units started under each rate limit, in about a hundred buckets to its window, whatever the rate. A
 * bucket's units all count from its latest start, so sharing one can only make a limit stricter.
 */
export const rateBuckets = weir.table(
  'rate_buckets',
  {
    /** See `weir.gate`. */
    gate: label('gate').notNull(),
    endsAt: instant('ends_at').notNull(),
    lastStartAt: instant('last_start_at').notNull(),
    expiresAt: instant('expires_at').notNull(),
    units: int8('units').notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.gate, table.endsAt] }),
    index('rate_buckets_by_expiry').on(table.expiresAt),
  ],
);

/**
 * Settings that changed or will expire, and rate limits that will have room. When one is due, the lanes it covers
 * are looked at again. The scope `claim` covers none, and only has idle workers ask.
 */
export const wakeups = weir.table(
  'wakeups',
  {
    dueAt: instant('due_at').notNull(),
    scope: label('scope').notNull(),
    name: label('name').notNull(),
    pattern: text('pattern'),
  },
  (table) => [index('wakeups_by_time').on(table.dueAt), index('wakeups_by_name').on(table.name, table.dueAt)],
);
