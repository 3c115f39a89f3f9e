import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import {
  cookiesOf,
  createTestBackend,
  ORIGIN,
  type TestBackend,
} from '../../e2e/support/dashboard-backend.ts';
import { openBackend } from '../auth/backend.ts';
import { actorFrom } from '../auth/session.ts';
import { createSignInLink, issueLink } from '../auth/sign-in-link.ts';
import { tokenOperations } from '../auth/tokens.ts';
import { userOperations } from '../auth/users.ts';

const email = 'ada@example.com';
const password = 'correct horse battery';
let app: TestBackend;

beforeEach(async () => {
  app = await createTestBackend();
  await app.asAdmin(userOperations.add, { email, role: 'operator', password });
});
afterEach(() => app.close());

const signIn = (body = { email, password }, origin = ORIGIN, headers = {}) =>
  app.send('POST', `${origin}/api/auth/sign-in/email`, { body, headers });
const who = (cookie: string, host = 'localhost:3000') =>
  actorFrom(new Headers({ cookie, host }), app.backend);
const landing = (link: string, response: Response) =>
  new URL(response.headers.get('location') ?? '', link).href;

describe('passwords', () => {
  test('signing in sets a cookie that scripts cannot read, and signing out ends its session', async () => {
    const response = await signIn({ email: ' Ada@Example.com ', password });
    expect(await response.json()).toEqual({});
    expect(response.headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax/);
    const cookie = cookiesOf(response);
    expect(await who(cookie)).toEqual({ name: email, role: 'operator' });

    await app.send('POST', '/api/auth/sign-out', { cookie, body: {} });
    expect(await who(cookie)).toBeNull();
  });

  test('a wrong password and an unknown user get the same answer', async () => {
    const wrong = await signIn({ email, password: 'not the password' });
    expect(wrong.status).toBe(401);
    const answer = await wrong.json();
    for (const stranger of ['nobody@example.com', 'no\u0000body', '']) {
      expect(await (await signIn({ email: stranger, password })).json()).toEqual(answer);
    }
  });

  test('guesses are throttled by account, whatever address they claim, until the window ends', async () => {
    const guess = (n: number) =>
      signIn({ email, password: 'guess' }, ORIGIN, { 'x-forwarded-for': `192.0.2.${n}` });
    const statuses = (await Promise.all(Array.from({ length: 14 }, (_, n) => guess(n)))).map((r) => r.status);
    expect(statuses.sort()).toEqual([...Array(10).fill(401), ...Array(4).fill(429)]);

    const refused = await signIn();
    expect(refused.status).toBe(429);
    expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
    expect((await signIn({ email: 'other@example.com', password })).status).toBe(401);

    await app.database.sql`update weir.sign_in_attempts set resets_at = now()`;
    expect((await signIn()).status).toBe(200);
  });

  test('guesses spread over many accounts are throttled too', async () => {
    await Promise.all(Array.from({ length: 120 }, (_, n) => signIn({ email: `guess ${n}`, password })));
    expect((await signIn({ email: 'other@example.com', password })).status).toBe(429);
  });

  test('another site cannot sign a browser in or out', async () => {
    const headers = { origin: 'http://localhost:4000' };
    expect((await signIn(undefined, ORIGIN, headers)).status).toBe(403);
    const cookie = cookiesOf(await signIn());
    expect((await app.send('POST', '/api/auth/sign-out', { cookie, headers })).status).toBe(403);
    expect(await who(cookie)).not.toBeNull();
  });

  test.each(['sign-up/email', 'update-user', 'change-password', 'get-session', 'start-session'])(
    'there is no %s',
    async (path) => {
      const cookie = cookiesOf(await signIn());
      const body = { email: 'eve@example.com', name: 'Eve', password, role: 'admin' };
      expect((await app.send('POST', `/api/auth/${path}`, { cookie, body })).status).toBe(404);
    },
  );
});

describe('sessions', () => {
  test('a new role, a reset and a removal hold from the next request', async () => {
    const first = cookiesOf(await signIn());
    await app.asAdmin(userOperations.update, { email, role: 'viewer' });
    expect((await who(first))?.role).toBe('viewer');

    const { url } = await app.asAdmin(issueLink, { url: ORIGIN, email });
    const reset = await app.asAdmin(userOperations.resetPassword, { email });
    expect(await who(first)).toBeNull();
    expect(cookiesOf(await app.send('GET', url))).toBe('');
    expect((await signIn()).status).toBe(401);
    const second = cookiesOf(await signIn({ email, password: reset.password ?? '' }));
    expect(await who(second)).not.toBeNull();

    await app.asAdmin(userOperations.remove, { email });
    expect(await who(second)).toBeNull();
  });

  test('an expired session and a wrongly signed cookie are nobody', async () => {
    const cookie = cookiesOf(await signIn());
    const unsigned = cookie.slice(0, cookie.lastIndexOf('.'));
    for (const signature of ['', '.', '.%zz', `.${'A'.repeat(43)}%3D`]) {
      expect(await who(unsigned + signature)).toBeNull();
    }
    await app.database.sql`update weir.sessions set expires_at = now() - interval '1 minute'`;
    expect(await who(cookie)).toBeNull();
  });

  test('another dashboard process honours the session, with no secret configured', async () => {
    const cookie = cookiesOf(await signIn());
    const other = openBackend(app.database.url);
    const actor = await actorFrom(new Headers({ cookie, host: 'localhost:3000' }), other);
    await other.close();
    expect(actor?.name).toBe(email);
  });

  test('dashboards on two ports of one host keep their own sessions', async () => {
    const one = cookiesOf(await signIn(undefined, 'http://box:3000'));
    const two = cookiesOf(await signIn(undefined, 'http://box:3001'));
    const cookie = `${one}; ${two}`;
    const out = await app.send('POST', 'http://box:3001/api/auth/sign-out', { cookie, body: {} });
    expect(cookiesOf(out)).not.toContain(one.split('=')[0]);
    expect(await who(cookie, 'box:3000')).not.toBeNull();
    expect(await who(cookie, 'box:3001')).toBeNull();
  });

  test('the cookie is Secure behind an HTTPS proxy, and only there', async () => {
    const proxy = {
      origin: 'https://ops.example',
      'x-forwarded-host': 'ops.example',
      'x-forwarded-proto': 'https',
    };
    const response = await signIn(undefined, ORIGIN, proxy);
    expect(response.headers.get('set-cookie')).toMatch(/; Secure/);
    expect(
      await actorFrom(new Headers({ ...proxy, cookie: cookiesOf(response) }), app.backend),
    ).not.toBeNull();
    expect((await signIn()).headers.get('set-cookie')).not.toMatch(/Secure/);
  });
});

describe('sign-in links', () => {
  test('a link signs in the local admin once, even when many race for it', async () => {
    const link = await createSignInLink(app.database.url, ORIGIN);
    const responses = await Promise.all(Array.from({ length: 5 }, () => app.send('GET', link)));
    expect(responses.map((response) => landing(link, response)).sort()).toEqual([
      `${ORIGIN}/`,
      ...Array(4).fill(`${ORIGIN}/sign-in?error=link`),
    ]);
    const [cookie = '', ...others] = responses.map(cookiesOf).filter(Boolean);
    expect(others).toEqual([]);
    expect(await who(cookie)).toEqual({ name: 'local admin', role: 'admin' });
    expect(landing(link, await app.send('GET', link, { cookie }))).toBe(`${ORIGIN}/`);
  });

  test('a link expires', async () => {
    const link = await createSignInLink(app.database.url, ORIGIN);
    await app.database.sql`update weir.verifications set expires_at = expires_at - interval '1 hour'`;
    const response = await app.send('GET', link);
    expect(landing(link, response)).toBe(`${ORIGIN}/sign-in?error=link`);
    expect(cookiesOf(response)).toBe('');
  });

  test("a user's link gives their role, survives a HEAD and keeps the base path", async () => {
    const { url } = await app.asAdmin(issueLink, { url: `${ORIGIN}/ops/queue/`, email });
    await app.send('HEAD', url);
    const response = await app.send('GET', url);
    expect(landing(url, response)).toBe(`${ORIGIN}/ops/queue/`);
    expect(await who(cookiesOf(response))).toEqual({ name: email, role: 'operator' });
  });
});

test('every change of access is audited, and no secret is stored anywhere', async () => {
  const { token } = await app.asAdmin(tokenOperations.create, { name: 'ci', role: 'viewer' });
  const reset = await app.asAdmin(userOperations.resetPassword, { email });
  const { url } = await app.asAdmin(issueLink, { url: ORIGIN, email });
  const { sql } = app.database;
  const tables = ['audit', 'users', 'accounts', 'api_tokens', 'verifications'];
  const stored = JSON.stringify(
    await Promise.all(tables.map((name) => sql`select * from weir.${sql(name)}`)),
  );
  for (const secret of [password, reset.password, token, new URL(url).searchParams.get('token')]) {
    expect(stored).not.toContain(secret);
  }

  await app.asAdmin(tokenOperations.revoke, { name: 'ci' });
  await app.asAdmin(userOperations.update, { email, role: 'admin' });
  await app.asAdmin(userOperations.remove, { email });
  expect((await sql`select action from weir.audit order by id`).map((entry) => entry.action)).toEqual([
    'users.add',
    'tokens.create',
    'users.resetPassword',
    'users.link',
    'tokens.revoke',
    'users.update',
    'users.remove',
  ]);
});

test('an admin can neither demote nor remove themselves', async () => {
  await app.asAdmin(userOperations.update, { email, role: 'admin' });
  const cookie = cookiesOf(await signIn());
  const path = `/api/v1/users/${email}`;
  expect((await app.send('PATCH', path, { cookie, body: { role: 'viewer' } })).status).toBe(409);
  expect((await app.send('DELETE', path, { cookie })).status).toBe(409);
  expect(await who(cookie)).toEqual({ name: email, role: 'admin' });
});
