import { betterAuth } from 'better-auth/minimal';
import { genericOAuth } from 'better-auth/plugins/generic-oauth';
import { type AuthOptions, sharedOptions } from './better-auth.ts';
import { LOCAL_ADMIN } from './fields.ts';
import type { OidcSettings } from './oidc-settings.ts';

/** The provider's name in `weir.accounts` and in the callback's path. */
export const OIDC_PROVIDER = 'oidc';

/**
 * Configures better-auth for single sign-on. It is an instance apart because starting one waits for the
 * provider, and an outage there must not hold up passwords, links or open sessions.
 */
export function createOidcAuth(options: AuthOptions, settings: OidcSettings) {
  const { issuer, clientId, clientSecret, dashboardUrl, trustEmail } = settings;
  const shared = sharedOptions(options);
  const provider = genericOAuth({
    config: [
      {
        providerId: OIDC_PROVIDER,
        discoveryUrl: `${issuer}/.well-known/openid-configuration`,
        clientId,
        clientSecret,
        // The one method that OAuth requires every provider to accept.
        authentication: clientSecret ? 'basic' : undefined,
        scopes: ['openid', 'email'],
        requireIdTokenVerification: true,
        // The provider says who someone is. Only an admin of Weir says who gets in.
        disableSignUp: true,
        // A subject is unique only within its issuer, and the issuer may be changed.
        accountSubject: ({ profile }) => (profile.sub ? `${issuer} ${profile.sub}` : ''),
      },
    ],
  });
  return betterAuth({
    ...shared,
    baseURL: `${dashboardUrl}/api/auth`,
    onAPIError: { errorURL: `${dashboardUrl}/sign-in` },
    user: {
      ...shared.user,
      // Nobody owns the local admin's address, so no provider can vouch for it.
      validateUserInfo: ({ user }) => (user.email === LOCAL_ADMIN ? { error: 'signup_disabled' } : undefined),
    },
    account: {
      // A stranger who starts to sign in writes no row.
      storeStateStrategy: 'cookie',
      updateAccountOnSignIn: false,
      accountLinking: {
        // An admin typed each local address; nobody can claim one ahead of its owner.
        requireLocalEmailVerified: false,
        trustedProviders: trustEmail ? [OIDC_PROVIDER] : [],
      },
    },
    databaseHooks: {
      account: {
        // Weir never calls the provider again, so its tokens are not kept.
        create: {
          before: async (account) => ({
            data: { ...account, accessToken: null, refreshToken: null, idToken: null },
          }),
        },
      },
    },
    plugins: [provider],
  });
}

export type OidcAuth = ReturnType<typeof createOidcAuth>;
