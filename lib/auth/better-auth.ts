import type { BetterAuthOptions } from 'better-auth';
import { drizzleAdapter } from 'better-auth/adapters/drizzle';
import { createAuthEndpoint } from 'better-auth/api';
import { setSessionCookie } from 'better-auth/cookies';
import { betterAuth } from 'better-auth/minimal';
import { drizzle } from 'drizzle-orm/postgres-js';
import { z } from 'zod';
import type { Sql } from '../db/connect.ts';
import { accounts, sessions, users, verifications } from './schema.ts';

/** From sign-in, and never renewed: polling must not keep a forgotten tab signed in for ever. */
const SESSION_SECONDS = 14 * 24 * 60 * 60;

const schema = { user: users, session: sessions, account: accounts, verification: verifications };

/** Starts a session for a user whom the caller has already identified. It has no HTTP route. */
const startSession = createAuthEndpoint.serverOnly(
  { method: 'POST', body: z.object({ userId: z.string() }) },
  async (endpoint) => {
    const { internalAdapter } = endpoint.context;
    const { token } = await internalAdapter.createSession(endpoint.body.userId);
    const started = await internalAdapter.findSession(token);
    if (started) await setSessionCookie(endpoint, started);
  },
);

export interface AuthOptions {
  /** A pool that serves nothing else: Drizzle changes how its client reads dates and JSON. */
  pool: Sql;
  secret: string;
  cookiePrefix: string;
  cookiePath: string;
  secure: boolean;
}

/** What every instance of better-auth has in common, so that all of them share users, sessions and cookies. */
export function sharedOptions({ pool, secret, cookiePrefix, cookiePath, secure }: AuthOptions) {
  return {
    database: drizzleAdapter(drizzle(pool), { provider: 'pg', schema }),
    // Spelled out so that an application's own BETTER_AUTH_* variables have no say.
    secrets: [{ version: 1, value: secret }],
    telemetry: { enabled: false },
    // It would log failed queries with their parameters, session tokens among them.
    logger: { disabled: true },
    user: { additionalFields: { role: { type: 'string', required: true, input: false } } },
    session: { expiresIn: SESSION_SECONDS },
    advanced: { cookiePrefix, useSecureCookies: secure, defaultCookieAttributes: { path: cookiePath } },
  } satisfies BetterAuthOptions;
}

/**
 * Configures better-auth. Its router is never mounted: lib/http/auth-routes.ts calls the endpoints that
 * Weir uses, after its own throttle and cross-site check.
 */
export function createAuth(options: AuthOptions) {
  return betterAuth({
    ...sharedOptions(options),
    // No URL is ever built from it.
    baseURL: 'http://localhost',
    emailAndPassword: { enabled: true, disableSignUp: true },
    plugins: [{ id: 'weir', endpoints: { startSession } }],
  });
}

export type Auth = ReturnType<typeof createAuth>;
