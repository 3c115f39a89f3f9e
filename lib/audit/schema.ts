import { index, jsonb, text } from 'drizzle-orm/pg-core';
import { instant, int8, label, weir } from '../db/schema.ts';

/** Who changed what, and when. */
export const audit = weir.table(
  'audit',
  {
    id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
    at: instant('at').notNull().defaultNow(),
    actor: text('actor').notNull(),
    role: text('role').notNull(),
    /** The operation's name. */
    action: text('action').notNull(),
    /** The sort of thing that changed, such as `queue` or `job`. */
    kind: label('kind').notNull(),
    /** Its name or id; null for an action by filter. */
    target: label('target'),
    /** The change in a few words, for lists and chart markers. */
    summary: text('summary').notNull(),
    before: jsonb('before'),
    after: jsonb('after'),
  },
  (table) => [
    index('audit_by_kind').on(table.kind, table.at),
    index('audit_by_actor').on(table.actor, table.at),
    index('audit_by_actor_and_kind').on(table.actor, table.kind, table.at),
    index('audit_by_target').on(table.target, table.at),
    index('audit_by_action').on(table.action, table.at),
    index('audit_by_time').on(table.at),
  ],
);
