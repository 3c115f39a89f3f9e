import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import {
  cookiesOf,
  createTestBackend,
  ORIGIN,
  type TestBackend,
} from '../../e2e/support/dashboard-backend.ts';
import { type Claims, startOidcProvider } from '../../e2e/support/oidc-provider.ts';
import { openBackend } from '../auth/backend.ts';
import { readOidcSettings } from '../auth/oidc-settings.ts';
import { actorFrom } from '../auth/session.ts';
import { issueLink } from '../auth/sign-in-link.ts';
import { userOperations } from '../auth/users.ts';
import { handleAuth } from './auth-routes.ts';

const ada = { sub: 'ada-1', email: 'Ada@Example.com', email_verified: true };
let app: TestBackend;
let provider: Awaited<ReturnType<typeof startOidcProvider>>;

beforeAll(async () => {
  [app, provider] = await Promise.all([createTestBackend(), startOidcProvider(ORIGIN)]);
});
afterAll(() => Promise.all([app.close(), provider.stop()]));
beforeEach(async () => {
  provider.setDown(false);
  await app.database.sql`delete from weir.users`;
  await app.asAdmin(userOperations.add, { email: ada.email, role: 'operator', password: null });
});

/** A dashboard with single sign-on, and the steps that a browser takes through it. */
function dashboard(env = {}) {
  const backend = openBackend(app.database.url, readOidcSettings({ ...provider.env, ...env }));
  onTestFinished(() => backend.close());
  const headersWith = (cookie = '') => new Headers({ host: new URL(ORIGIN).host, origin: ORIGIN, cookie });
  const send = (path: string, cookie?: string, body?: object) => {
    const init = { method: body ? 'POST' : 'GET', headers: headersWith(cookie), body: JSON.stringify(body) };
    return handleAuth(new Request(new URL(path, ORIGIN), init), backend);
  };

  async function visitProvider(claims: Claims | null, next?: string) {
    provider.signIn(claims);
    const begun = await send('/api/auth/sign-in/oidc', '', { next });
    let { url } = await begun.json();
    for (let jar = ''; url.startsWith(provider.issuer);) {
      const hop = await fetch(url, { redirect: 'manual', headers: { cookie: jar } });
      jar = `${cookiesOf(hop)}; ${jar}`;
      url = new URL(hop.headers.get('location')!, url).href;
    }
    return { callback: url as string, cookie: cookiesOf(begun) };
  }

  async function comeBack({ callback, cookie }: { callback: string; cookie: string }) {
    const response = await send(callback, cookie);
    const landing = new URL(response.headers.get('location')!);
    const actor = await actorFrom(headersWith(cookiesOf(response)), backend);
    return { actor, page: landing.href, error: landing.searchParams.get('error') };
  }

  const signIn = async (claims: Claims | null, next?: string) => comeBack(await visitProvider(claims, next));
  return { send, visitProvider, comeBack, signIn };
}

test("a user whom an admin added gets Weir's role and the page asked for, and no token is stored", async () => {
  const { signIn } = dashboard();
  const actor = { name: 'ada@example.com', role: 'operator' };
  expect(await signIn(ada, '/jobs?state=failed')).toMatchObject({
    actor,
    page: `${ORIGIN}/jobs?state=failed`,
  });
  expect(await signIn(ada, 'https://elsewhere.invalid')).toMatchObject({ actor, page: `${ORIGIN}/` });
  expect(await app.database.sql`select access_token, refresh_token, id_token from weir.accounts`).toEqual([
    { accessToken: null, refreshToken: null, idToken: null },
  ]);
  const { items } = await app.asAdmin(userOperations.list, {});
  expect(items).toMatchObject([{ hasPassword: false, usesSingleSignOn: true }]);
});

test('an account at the provider is not enough, nor is having been a user', async () => {
  const { signIn } = dashboard();
  const refused = { actor: null, error: 'signup_disabled' };
  expect(await signIn({ ...ada, sub: 'eve', email: 'eve@example.com' })).toMatchObject(refused);

  expect((await signIn(ada)).actor).not.toBeNull();
  await app.asAdmin(userOperations.remove, { email: ada.email });
  expect(await signIn(ada)).toMatchObject(refused);
  expect(await app.database.sql`select from weir.users`).toHaveLength(0);
});

test('nobody becomes the local admin through the provider', async () => {
  const { email } = await app.asAdmin(issueLink, { url: ORIGIN });
  expect(await dashboard().signIn({ ...ada, email })).toMatchObject({
    actor: null,
    error: 'signup_disabled',
  });
});

test('an email that the provider has not verified counts only if the settings say so', async () => {
  const unverified = { sub: ada.sub, email: ada.email };
  expect(await dashboard().signIn(unverified)).toMatchObject({ actor: null, error: 'account_not_linked' });
  expect((await dashboard({ WEIR_OIDC_TRUST_EMAIL: 'true' }).signIn(unverified)).actor).not.toBeNull();
});

test('a callback works once, and only in the browser that began it', async () => {
  const { visitProvider, comeBack, signIn } = dashboard();
  const [first, second] = [await visitProvider(ada), await visitProvider(ada)];
  for (const cookie of ['', second.cookie]) {
    expect(await comeBack({ ...first, cookie })).toMatchObject({ actor: null, error: 'state_mismatch' });
  }
  expect((await comeBack(first)).actor).not.toBeNull();
  expect((await comeBack(first)).actor).toBeNull();
  expect(await signIn(null)).toMatchObject({ actor: null, error: 'access_denied' });
});

test('while the provider is down links still work, and single sign-on comes back by itself', async () => {
  provider.setDown(true);
  const { send, signIn } = dashboard();
  const refused = await send('/api/auth/sign-in/oidc', '', {});
  expect([refused.status, (await refused.json()).detail]).toEqual([502, expect.stringContaining('Acme SSO')]);
  expect(cookiesOf(await send((await app.asAdmin(issueLink, { url: ORIGIN })).url))).toContain('session');

  provider.setDown(false);
  expect((await signIn(ada)).actor).not.toBeNull();
});

test('it is off unless set up, and half a set-up is refused by name', async () => {
  expect((await app.send('POST', '/api/auth/sign-in/oidc', { body: {} })).status).toBe(404);
  expect(readOidcSettings({ WEIR_OIDC_ISSUER: ' ', WEIR_DASHBOARD_URL: ORIGIN })).toBeUndefined();
  const read = (env: object) => () => readOidcSettings({ ...provider.env, ...env });
  expect(read({ WEIR_OIDC_CLIENT_ID: '' })).toThrow('WEIR_OIDC_CLIENT_ID must be');
  expect(read({ WEIR_DASHBOARD_URL: undefined })).toThrow('WEIR_DASHBOARD_URL must be');
  expect(read({ WEIR_OIDC_ISSUER: 'id.invalid' })).toThrow('WEIR_OIDC_ISSUER must be');
  expect(read({ WEIR_OIDC_ISSUER: 'http://id.invalid' })).toThrow('must use https');
  expect(read({ WEIR_OIDC_ISSUER: 'https://id.invalid/a/.well-known/openid-configuration' })()).toMatchObject(
    {
      issuer: 'https://id.invalid/a',
    },
  );
});
