import { expect, onTestFinished } from 'vitest';
import { openBackend } from '../../../lib/auth/backend.ts';
import { userOperations } from '../../../lib/auth/users.ts';
import { handleApi } from '../../../lib/http/api.ts';
import { handleAuth } from '../../../lib/http/auth-routes.ts';
import { routes } from '../../../lib/http/routes.ts';
import { perform } from '../../../lib/operations/operation.ts';
import { cookiesOf, ORIGIN } from '../dashboard-backend.ts';

/** Opens the dashboard's request handlers on a database until the test ends, and signs in as a new admin. */
export async function signInToDashboard(databaseUrl: string) {
  const backend = openBackend(databaseUrl);
  onTestFinished(backend.close);
  const request = (method: string, path: string, body?: unknown, cookie = '') =>
    new Request(ORIGIN + path, {
      method,
      headers: { host: new URL(ORIGIN).host, origin: ORIGIN, cookie },
      body: JSON.stringify(body),
    });

  const account = { email: 'ada@example.com', password: 'a long enough password' };
  const caller = { sql: backend.sql, actor: { name: 'test', role: 'admin' as const } };
  await perform(userOperations.add, caller, { ...account, role: 'admin' });
  const cookie = cookiesOf(await handleAuth(request('POST', '/api/auth/sign-in/email', account), backend));
  return async (method: string, path: string, body?: unknown) => {
    const response = await handleApi(request(method, `/api/v1${path}`, body, cookie), backend);
    return { status: response.status, text: await response.text() };
  };
}

const queries: Record<string, string> = {
  '/search': '?text=pro',
  '/bulk-actions/preview': '?verb=retry',
  '/queues/:name/preview': '?costBudget=5',
  '/groups/:name/preview': '?costBudget=5',
};

/** Makes a change, and reads every route there is. `ids` has the id or name to use under each first segment. */
export async function visitDashboard(databaseUrl: string, ids: Record<string, string>): Promise<void> {
  const send = await signInToDashboard(databaseUrl);
  expect(await send('PATCH', '/queues/providers', { costBudget: 40 })).toMatchObject({ status: 200 });
  expect(await send('POST', '/tokens', { name: 'ci', role: 'viewer' })).toMatchObject({ status: 201 });

  for (const { path } of routes.filter(({ method }) => method === 'GET')) {
    const id = encodeURIComponent(ids[path.split('/')[1]!] ?? '');
    const filled = path.replace(':seq', '1').replace(/:\w+/, id) + (queries[path] ?? '');
    const { status, text } = await send('GET', filled);
    expect.soft(status, `${filled}: ${text}`).toBe(200);
    // A time that was misread is null or far off, and one that was passed on as text has the session's zone.
    expect.soft(text, filled).not.toMatch(/\d\d\/\d\d\/\d{4}|\+1[23]:?45|"(createdAt|at|now)":null/);
  }
}
