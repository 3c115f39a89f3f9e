import { integer, pgTable, text, timestamp } from 'drizzle-orm/pg-core';

export const users = pgTable('users', {
  id: integer('id').primaryKey().generatedAlwaysAsIdentity(),
  email: text('email').notNull(),
  welcomedAt: timestamp('welcomed_at', { withTimezone: true }),
});

export const teams = pgTable('teams', {
  name: text('name').primaryKey(),
  ownerId: integer('owner_id')
    .notNull()
    .references(() => users.id),
});
