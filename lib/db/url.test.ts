import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { createProject } from '../../e2e/support/command.ts';
import { resolveDatabaseUrl } from './url.ts';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

function enterProject(files?: Record<string, string>) {
  vi.spyOn(process, 'cwd').mockReturnValue(join(createProject(files), 'src', 'deep'));
}

test("the explicit URL wins, then DATABASE_URL, then the project's local database", () => {
  enterProject({ '.weir/database-url': 'postgres://local/db\n' });
  vi.stubEnv('DATABASE_URL', '');
  expect(resolveDatabaseUrl()).toBe('postgres://local/db');
  vi.stubEnv('DATABASE_URL', ' postgresql://env/db\n');
  expect(resolveDatabaseUrl()).toBe('postgresql://env/db');
  expect(resolveDatabaseUrl('postgres://explicit/db')).toBe('postgres://explicit/db');
});

test('production never falls back on the local database', () => {
  enterProject({ '.weir/database-url': 'postgres://local/db' });
  vi.stubEnv('NODE_ENV', 'production');
  expect(() => resolveDatabaseUrl()).toThrow('DATABASE_URL is not set. In production');
});

test('with no database at all, the error says how to get one', () => {
  enterProject();
  expect(() => resolveDatabaseUrl()).toThrow('run `weir dev`');
});

test('another kind of URL is refused without repeating its password', () => {
  vi.stubEnv('DATABASE_URL', 'mysql://root:hunter2@localhost/shop');
  expect(() => resolveDatabaseUrl()).toThrow(/^DATABASE_URL is not a Postgres URL(?!.*hunter2)/);
});

test.each([
  [
    'postgres://shop:hunter2/x@localhost/shop',
    /^DATABASE_URL has a \/ or \? in its password(?!.*hunter2).*%2F/,
  ],
  ['postgres://shop:hunter2?x@localhost/shop', /in its password(?!.*hunter2).*%3F/],
  [`postgres://shop:hunter2@\${DB_HOST}/shop`, /^DATABASE_URL refers to another variable(?!.*hunter2)/],
])('%s is refused, with the cure', (url, message) => {
  vi.stubEnv('DATABASE_URL', url);
  expect(() => resolveDatabaseUrl()).toThrow(message);
});

test.each([
  'postgres://shop:pa$$w%2Frd@localhost/shop',
  'postgres://localhost/shop?user=ada@example.com',
  'postgres://localhost?host=/run/postgresql&user=ada@example.com',
  'postgres:///shop?host=/run/postgresql',
])('%s is taken as it is', (url) => {
  expect(resolveDatabaseUrl(url)).toBe(url);
});
