import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  cookiesOf,
  createTestBackend,
  ORIGIN,
  type TestBackend,
} from '../../e2e/support/dashboard-backend.ts';
import { handPool } from '../../e2e/support/hand-pool.ts';
import { issueLink } from '../auth/sign-in-link.ts';
import { tokenOperations } from '../auth/tokens.ts';
import { userOperations } from '../auth/users.ts';
import { operations } from '../operations/index.ts';
import { type Role, roles } from '../operations/operation.ts';
import { servedRoutes as routes } from './openapi.ts';
import type { Route } from './routes.ts';

interface Case {
  /** The least role that may call it, written out so that a loosened operation fails here. */
  role: Role;
  query?: string;
  body?: (fresh: string) => object;
}

const limitCases = (scope: string): Record<string, Case> => ({
  [`GET /${scope}`]: { role: 'viewer' },
  [`GET /${scope}/:name`]: { role: 'viewer' },
  [`GET /${scope}/:name/preview`]: { role: 'viewer', query: '?costBudget=3' },
  [`PATCH /${scope}/:name`]: { role: 'operator', body: () => ({ costBudget: 3 }) },
  [`POST /${scope}/:name/pause`]: { role: 'operator' },
  [`POST /${scope}/:name/resume`]: { role: 'operator' },
  [`POST /${scope}/:name/reset`]: { role: 'operator' },
});

const cases: Record<string, Case> = {
  'GET /me': { role: 'viewer' },
  'GET /overview': { role: 'viewer' },
  'GET /metrics': { role: 'viewer', query: '?range=1h' },
  'GET /audit': { role: 'viewer', query: '?limit=5' },
  'GET /audit/facets': { role: 'viewer' },
  'GET /search': { role: 'viewer', query: '?text=1' },
  'GET /openapi.json': { role: 'viewer' },
  'GET /jobs': { role: 'viewer', query: '?state=scheduled&queue=' },
  'POST /jobs': { role: 'operator', body: (name) => ({ name, input: {} }) },
  'GET /jobs/counts': { role: 'viewer' },
  'GET /jobs/names': { role: 'viewer' },
  'POST /jobs/retry': { role: 'operator', body: (name) => ({ name }) },
  'POST /jobs/cancel': { role: 'operator', body: (name) => ({ name }) },
  'POST /jobs/delete': { role: 'admin', body: (name) => ({ name }) },
  'GET /jobs/:id': { role: 'viewer' },
  'DELETE /jobs/:id': { role: 'admin' },
  'GET /jobs/:id/explain': { role: 'viewer' },
  'POST /jobs/:id/retry': { role: 'operator' },
  'POST /jobs/:id/cancel': { role: 'operator' },
  ...limitCases('queues'),
  ...limitCases('groups'),
  'GET /pools': { role: 'viewer' },
  'GET /pools/:name': { role: 'viewer' },
  'GET /pools/:name/preview': { role: 'viewer', query: '?minWorkers=2&maxWorkers=3' },
  'GET /pools/:name/history': { role: 'viewer', query: '?range=24h' },
  'PATCH /pools/:name': { role: 'operator', body: () => ({ maxWorkers: 3, strategy: 'time' }) },
  'POST /pools/:name/reset': { role: 'operator' },
  'POST /pools/:name/restart': { role: 'operator' },
  'GET /users': { role: 'admin' },
  'POST /users': { role: 'admin', body: (name) => ({ email: `new-${name}@example.com`, role: 'viewer' }) },
  'PATCH /users/:email': { role: 'admin', body: () => ({ role: 'operator' }) },
  'DELETE /users/:email': { role: 'admin' },
  'POST /users/:email/reset-password': { role: 'admin' },
  'GET /tokens': { role: 'admin' },
  'POST /tokens': { role: 'admin', body: (name) => ({ name: `new-${name}`, role: 'viewer' }) },
  'DELETE /tokens/:name': { role: 'admin' },
};

let app: TestBackend;
const callers: { role: Role; credentials: { token?: string; cookie?: string } }[] = [];
let made = 0;

beforeAll(async () => {
  app = await createTestBackend();
  for (const role of roles) {
    const { email } = await app.asAdmin(userOperations.add, { email: `${role}@example.com`, role });
    const link = await app.asAdmin(issueLink, { url: ORIGIN, email });
    callers.push({ role, credentials: { cookie: cookiesOf(await app.send('GET', link.url)) } });
    callers.push({ role, credentials: { token: await app.token(role) } });
  }
});
afterAll(() => app.close());

/** Makes something new for the path to name, so that every permitted call can succeed. */
async function fill(path: string): Promise<{ url: string; fresh: string }> {
  const fresh = `thing-${++made}`;
  const email = `${fresh}@example.com`;
  const options = { queue: fresh, concurrencyGroup: fresh };
  const { id } = await app.asAdmin(operations.jobs.enqueue, { name: fresh, options });
  await app.database
    .sql`insert into weir.users (id, name, email, role) values (${fresh}, ${email}, ${email}, 'viewer')`;
  await app.asAdmin(tokenOperations.create, { name: fresh, role: 'viewer' });
  if (path.endsWith('/retry')) await app.asAdmin(operations.jobs.cancel, { id });
  if (path.startsWith('/groups')) await app.asAdmin(operations.groups.update, { name: fresh, costBudget: 9 });
  if (path.startsWith('/pools')) await handPool(app.database.sql, fresh);
  return { url: `/api/v1${path.replace(':id', id).replace(':email', email).replace(/:\w+/g, fresh)}`, fresh };
}

const auditEntries = async () => (await app.database.sql`select from weir.audit`).length;

/** Every route is walked. One with no case is sent nothing valid, and is held to the least that its method needs. */
function leastRole({ method, operation }: Route): Role {
  return method !== 'GET' && operation.role === 'viewer' ? 'operator' : operation.role;
}

test('every case is of a route, and every operation has one', () => {
  expect(routes.map(({ method, path }) => `${method} ${path}`)).toEqual(
    expect.arrayContaining(Object.keys(cases)),
  );
  const routed = routes.map((route) => route.operation);
  const all = Object.values(operations).flatMap((group) => Object.values(group));
  expect(all.filter((operation) => !routed.includes(operation)).map(({ name }) => name)).toEqual([]);
});

test.each(routes)('$method $path answers only those who may call it', async (route) => {
  const { method, path, status = 200 } = route;
  const known = cases[`${method} ${path}`];
  const { role: needed, query = '', body } = known ?? { role: leastRole(route) };
  const attempt = async (sent: object, expected: number) => {
    const { url, fresh } = await fill(path);
    const before = await auditEntries();
    const response = await app.send(method, url + query, { ...sent, body: body?.(fresh) });
    const accepted = known || expected >= 400 ? [expected] : [expected, 400, 404, 409];
    expect(accepted, await response.text()).toContain(response.status);
    expect(response.headers.get('cache-control')).toBe('no-store');
    if (expected < 400) return;
    expect(response.headers.get('content-type')).toBe('application/problem+json');
    expect(await auditEntries()).toBe(before);
  };

  await attempt({}, 401);
  for (const { role, credentials } of callers) {
    await attempt(credentials, roles.indexOf(role) >= roles.indexOf(needed) ? status : 403);
  }
  const { cookie } = callers.find(({ role }) => role === 'admin')!.credentials;
  if (method !== 'GET') await attempt({ cookie, headers: { origin: 'http://localhost:4000' } }, 403);
});
