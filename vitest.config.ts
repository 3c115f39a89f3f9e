import { fileURLToPath } from 'node:url';
import { configDefaults, defineConfig } from 'vitest/config';

// `--mode long` runs the tests that take too long for every commit, and only those.
export default defineConfig(({ mode }) => ({
  resolve: { alias: { '@': fileURLToPath(new URL('.', import.meta.url)) } },
  test: {
    include: [
      `{app,bench,components,e2e,examples,lib,worker}/**/*.${mode === 'long' ? 'long.' : ''}test.{ts,tsx}`,
    ],
    exclude: [...configDefaults.exclude, ...(mode === 'long' ? [] : ['**/*.long.test.ts'])],
    globalSetup: 'e2e/support/global-setup.ts',
    // Built code is loaded by Node itself, as it is for users.
    server: { deps: { external: [/\/dist\/(examples|lib|worker)\//] } },
    // Tests mostly wait for Postgres and child processes, so even a small machine runs three files at once.
    maxWorkers: 3,
    testTimeout: mode === 'long' ? 600_000 : 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 50 } },
  },
}));
