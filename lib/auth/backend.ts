import { connect, type Sql } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import { servedBasePath } from '../http/base-path.ts';
import { type Auth, type AuthOptions, createAuth } from './better-auth.ts';
import { createOidcAuth, type OidcAuth } from './oidc.ts';
import { type OidcSettings, readOidcSettings } from './oidc-settings.ts';
import { hashSecret, signingSecret } from './secrets.ts';
import { siteOf } from './site.ts';

/** How the name of every session cookie starts. */
export const COOKIE_STEM = 'weir-';

/** Callers choose the Host header, and so the number of distinct cookie names. */
const MAX_COOKIE_NAMES = 32;

/** What a dashboard process holds open. */
export interface Backend {
  sql: Sql;
  /** better-auth, with the cookie that suits the address a request came to. */
  authFor(headers: Headers): Promise<Auth>;
  /** The same for single sign-on, if that is set up. */
  oidc?: { settings: OidcSettings; authFor(headers: Headers): Promise<OidcAuth> };
  close(): Promise<void>;
}

/** Opens the pools lazily: nothing connects before the first request that needs the database. */
export function openBackend(databaseUrl: string, oidc = readOidcSettings()): Backend {
  const sql = connect(databaseUrl, { maxConnections: 5 });
  const pool = connect(databaseUrl, { maxConnections: 2, deadlineSeconds: 10 });
  // Other applications on the host are not sent the cookie.
  const cookiePath = servedBasePath() || '/';
  let secret: string | undefined;

  function bySite<Instance>(create: (options: AuthOptions) => Instance) {
    const instances = new Map<string, Instance>();
    return async (headers: Headers): Promise<Instance> => {
      secret ??= await signingSecret(sql);
      const { host, secure } = siteOf(headers);
      // Browsers share cookies among a host's ports, so the name holds the port. It holds a mark of the
      // database too, for dashboards behind a proxy that hides the port.
      const port = /:(\d{1,5})$/.exec(host)?.[1] ?? '0';
      const key = `${port}:${secure}`;
      let instance = instances.get(key);
      if (!instance) {
        if (instances.size >= MAX_COOKIE_NAMES) instances.clear();
        const mark = hashSecret(secret + servedBasePath()).slice(0, 8);
        instance = create({
          pool,
          secret,
          cookiePrefix: `${COOKIE_STEM}${mark}-${port}`,
          cookiePath,
          secure,
        });
        instances.set(key, instance);
      }
      return instance;
    };
  }

  return {
    sql,
    authFor: bySite(createAuth),
    oidc: oidc && { settings: oidc, authFor: bySite((options) => createOidcAuth(options, oidc)) },
    async close() {
      await Promise.all([sql.end({ timeout: 5 }), pool.end({ timeout: 5 })]);
    },
  };
}

// Next bundles pages and route handlers apart, so a module variable would give each a pool of its own.
const processWide = globalThis as { weirBackend?: Backend };

/** The one backend of this process, on `DATABASE_URL`. */
export function sharedBackend(): Backend {
  const databaseUrl = process.env.DATABASE_URL;
  if (!databaseUrl) {
    throw new WeirError('unavailable', 'The dashboard has no database. Set DATABASE_URL and start it again.');
  }
  processWide.weirBackend ??= openBackend(databaseUrl);
  return processWide.weirBackend;
}
