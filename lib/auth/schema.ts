import { boolean, index, integer, text } from 'drizzle-orm/pg-core';
import { instant, weir } from '../db/schema.ts';

// better-auth decides the fields of users, sessions, accounts and verifications.
const record = () => ({
  id: text('id').primaryKey(),
  createdAt: instant('created_at').notNull().defaultNow(),
  updatedAt: instant('updated_at').notNull().defaultNow(),
});

const owner = () =>
  text('user_id')
    .notNull()
    .references(() => users.id, { onDelete: 'cascade' });

/** People who may open the dashboard. */
export const users = weir.table('users', {
  ...record(),
  /** What the audit log calls them. */
  name: text('name').notNull(),
  email: text('email').notNull().unique(),
  emailVerified: boolean('email_verified').notNull().default(false),
  image: text('image'),
  role: text('role').notNull(),
});

/** Signed-in browsers. */
export const sessions = weir.table(
  'sessions',
  {
    ...record(),
    userId: owner(),
    token: text('token').notNull().unique(),
    expiresAt: instant('expires_at').notNull(),
    ipAddress: text('ip_address'),
    userAgent: text('user_agent'),
  },
  (table) => [index('sessions_by_user').on(table.userId)],
);

/** A user's ways to sign in; the `credential` provider holds the password's hash. */
export const accounts = weir.table(
  'accounts',
  {
    ...record(),
    userId: owner(),
    accountId: text('account_id').notNull(),
    providerId: text('provider_id').notNull(),
    password: text('password'),
    accessToken: text('access_token'),
    refreshToken: text('refresh_token'),
    idToken: text('id_token'),
    accessTokenExpiresAt: instant('access_token_expires_at'),
    refreshTokenExpiresAt: instant('refresh_token_expires_at'),
    scope: text('scope'),
  },
  (table) => [index('accounts_by_user').on(table.userId)],
);

/** Unused sign-in links: `identifier` is the hash of the link's secret and `value` its user's id. */
export const verifications = weir.table('verifications', {
  ...record(),
  identifier: text('identifier').notNull(),
  value: text('value').notNull(),
  expiresAt: instant('expires_at').notNull(),
});

/** Credentials for programs. Revoking one deletes its row. */
export const apiTokens = weir.table('api_tokens', {
  name: text('name').primaryKey(),
  hash: text('hash').notNull().unique(),
  role: text('role').notNull(),
  createdBy: text('created_by').notNull(),
  createdAt: instant('created_at').notNull().defaultNow(),
  /** Good to a minute. */
  lastUsedAt: instant('last_used_at'),
});

/** Password attempts in the current window, shared by every dashboard process. */
export const signInAttempts = weir.table('sign_in_attempts', {
  key: text('key').primaryKey(),
  attempts: integer('attempts').notNull(),
  resetsAt: instant('resets_at').notNull(),
});

/** Secrets that Weir generates for itself, so that there are none to configure. */
export const secrets = weir.table('secrets', {
  name: text('name').primaryKey(),
  value: text('value').notNull(),
});
