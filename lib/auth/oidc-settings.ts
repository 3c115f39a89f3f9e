import { z } from 'zod';
import { validate } from '../config/validate.ts';
import { WeirError } from '../errors.ts';

/** How to sign in through an OpenID Connect provider. */
export interface OidcSettings {
  issuer: string;
  clientId: string;
  /** A public client has none, and relies on PKCE. */
  clientSecret: string | undefined;
  /** What the sign-in button calls the provider. */
  label: string;
  /** Takes the provider's word for an email that it does not mark as verified. */
  trustEmail: boolean;
  /** The dashboard's address as browsers know it, with its base path and no final slash. */
  dashboardUrl: string;
}

const isLoopback = (url: string): boolean => /^(localhost|127\.0\.0\.1|\[::1\])$/.test(new URL(url).hostname);

const address = (rule: string) =>
  z.url({ protocol: /^https?$/, error: rule }).transform((url) => url.replace(/\/+$/, ''));

const variables = z.object({
  WEIR_OIDC_ISSUER: address("must be the provider's issuer, such as https://accounts.google.com")
    .refine((url) => url.startsWith('https:') || isLoopback(url), 'must use https')
    .transform((url) => url.replace(/\/\.well-known\/openid-configuration$/, '')),
  WEIR_OIDC_CLIENT_ID: z.string('must be the client id that the provider gave you'),
  WEIR_OIDC_CLIENT_SECRET: z.string().optional(),
  WEIR_OIDC_NAME: z.string().default('single sign-on'),
  WEIR_OIDC_TRUST_EMAIL: z.stringbool('must be true or false').default(false),
  WEIR_DASHBOARD_URL: address("must be the dashboard's public address, such as https://queue.example.com"),
});

/** The settings in the environment; undefined if it has none. Half a set-up is an error. */
export function readOidcSettings(env: NodeJS.ProcessEnv = process.env): OidcSettings | undefined {
  const given = Object.keys(variables.shape).flatMap((name) => {
    const value = env[name]?.trim();
    return value ? [[name, value] as const] : [];
  });
  if (!given.some(([name]) => name.startsWith('WEIR_OIDC_'))) return undefined;
  const read = validate(variables, Object.fromEntries(given), 'Single sign-on');
  return {
    issuer: read.WEIR_OIDC_ISSUER,
    clientId: read.WEIR_OIDC_CLIENT_ID,
    clientSecret: read.WEIR_OIDC_CLIENT_SECRET,
    label: read.WEIR_OIDC_NAME,
    trustEmail: read.WEIR_OIDC_TRUST_EMAIL,
    dashboardUrl: read.WEIR_DASHBOARD_URL,
  };
}

/** Refuses settings with which the provider would send people back to somewhere other than the dashboard. */
export function checkOidcSettings(basePath: string): void {
  const url = readOidcSettings()?.dashboardUrl;
  if (!url) return;
  const expected = new URL(url).origin + basePath;
  if (new URL(url).href !== new URL(expected).href) {
    throw new WeirError(
      'invalid',
      `WEIR_DASHBOARD_URL is ${url}, but the base path is ${basePath || '/'}. Set it to ${expected}, or change --base-path.`,
    );
  }
}
