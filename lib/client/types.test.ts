import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

test('types flow from schemas to handlers, hints and enqueues', () => {
  const options = '--ignoreConfig --noEmit --strict --skipLibCheck --allowImportingTsExtensions --types node';
  const fixture = fileURLToPath(new URL('../../e2e/types/client.ts', import.meta.url));
  const tsc = spawnSync(
    process.execPath,
    ['node_modules/typescript/bin/tsc', ...options.split(' '), '--module', 'nodenext', fixture],
    {
      encoding: 'utf8',
    },
  );
  expect(tsc.stdout + tsc.stderr).toBe('');
  expect(tsc.status).toBe(0);
});
