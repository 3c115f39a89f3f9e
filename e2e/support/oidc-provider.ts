import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';

/** What the provider says of a person. */
export interface Claims {
  sub: string;
  email: string;
  email_verified?: boolean;
}

const client = { client_id: 'weir', client_secret: 'a secret: with % + /' };

/** A certified OpenID provider on loopback, at which whoever `signIn` last named is signed in without a form. */
export async function startOidcProvider(dashboardUrl: string) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
  let person: Claims | null = null;
  let down = false;

  const provider = new Provider(issuer, {
    clients: [{ ...client, redirect_uris: [`${dashboardUrl}/api/auth/callback/oidc`] }],
    jwks: { keys: [key] },
    cookies: { keys: ['for tests'] },
    claims: { email: ['email', 'email_verified'] },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 },
    findAccount: (_: unknown, accountId: string) => ({ accountId, claims: () => person }),
  });
  const answer = provider.callback();
  server.on('request', async (request, response) => {
    if (down) return void response.writeHead(503).end();
    if (!request.url?.startsWith('/interaction/')) return answer(request, response);
    if (!person) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const grant = new provider.Grant({ accountId: person.sub, clientId: client.client_id });
    grant.addOIDCScope('openid email');
    const result = { login: { accountId: person.sub }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  });

  return {
    issuer,
    /** What a dashboard needs in its environment. */
    env: {
      WEIR_OIDC_ISSUER: issuer,
      WEIR_OIDC_CLIENT_ID: client.client_id,
      WEIR_OIDC_CLIENT_SECRET: client.client_secret,
      WEIR_OIDC_NAME: 'Acme SSO',
      WEIR_DASHBOARD_URL: dashboardUrl,
    },
    /** Null is someone who cancels. */
    signIn(claims: Claims | null) {
      person = claims;
    },
    setDown(value: boolean) {
      down = value;
    },
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
