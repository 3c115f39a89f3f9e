import { spawnSync } from 'node:child_process';
import { packageRoot } from '../../lib/package.ts';

/** Type-checks one file of e2e/types under plain strict settings. */
export function compileFixture(name: string) {
  const options =
    '--ignoreConfig --noEmit --strict --skipLibCheck --allowImportingTsExtensions --types node --module nodenext';
  const tsc = ['node_modules/typescript/bin/tsc', ...options.split(' '), `e2e/types/${name}`];
  return spawnSync(process.execPath, tsc, { cwd: packageRoot, encoding: 'utf8' });
}
