import { chmodSync, cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { extractBasePath, placeholder } from './base-path.js';
import { writeLicences } from './licences.js';
import { step, tool } from './run.js';
import { unlessUpToDate } from './stamp.js';

const SHARED_INPUTS = ['lib', 'package.json', 'package-lock.json', 'tsconfig.json', 'scripts/targets.js'];
const DEMO = ['examples/main.ts', 'examples/weir.config.ts', 'examples/shop', 'examples/simulation'];

/** Compiles the library, the worker runtime and the demo into dist/. */
export function buildLibrary() {
  const inputs = [...SHARED_INPUTS, 'worker', ...DEMO, 'tsconfig.build.json'];
  return unlessUpToDate('dist/lib/.stamp', inputs, async () => {
    await step('Building the library', tool('tsc'), ['-p', 'tsconfig.build.json']);
    chmodSync('dist/worker/cli/main.js', 0o755);
  });
}

/** Builds the dashboard into dist/dashboard, a folder that runs with nothing else installed. */
export function buildDashboard() {
  const inputs = [
    ...SHARED_INPUTS,
    'app',
    'components',
    'public',
    'instrumentation-client.ts',
    'next.config.ts',
    'scripts/base-path.js',
    'scripts/licences.js',
    'postcss.config.js',
  ];
  return unlessUpToDate('dist/dashboard/.stamp', inputs, async () => {
    await step('Building the dashboard', tool('next'), ['build'], {
      env: { NODE_ENV: 'production', WEIR_BUILD_BASE_PATH: placeholder },
    });
    const draft = 'dist/.dashboard-draft';
    rmSync(draft, { recursive: true, force: true });
    cpSync('.next/standalone', draft, { recursive: true, dereference: true, filter: isShipped });
    cpSync('.next/static', `${draft}/.next/static`, { recursive: true });
    if (existsSync('public')) cpSync('public', `${draft}/public`, { recursive: true });
    extractBasePath(draft);
    writeLicences(draft);
    rmSync('dist/dashboard', { recursive: true, force: true });
    renameSync(draft, 'dist/dashboard');
  });
}

/** Next copies the builder's secrets into its output, and a native image library that the dashboard never uses. */
function isShipped(path) {
  return !/^(\.env(\..*)?|\.weir)$/.test(basename(path)) && !/node_modules\/(sharp|@img)$/.test(path);
}
