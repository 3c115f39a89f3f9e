import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../lib/package.ts';
import { createProject } from '../support/command.ts';
import { pages } from './pages.ts';

const app = join(packageRoot, 'e2e/docs/app');

/** Where each of the package's entry points has its source. */
function entryPoints() {
  const { name, exports } = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8'));
  const entries = Object.entries<{ types?: string }>(exports).filter(([, target]) => target.types);
  return Object.fromEntries(
    entries.map(([path, { types }]) => [
      join(name, path),
      [join(packageRoot, types!.replace('./dist/', '').replace('.d.ts', '.ts'))],
    ]),
  );
}

/**
 * A folder for each page, and in it a file for each sample. One that opens with `// NAME.ts` gets that name, so that
 * the others can import it. A page with no config of its own gets the one in app/.
 */
function sampleFiles() {
  const files: Record<string, string> = {};
  const config = JSON.stringify(join(app, 'weir.config.ts'));
  for (const { path, blocks } of pages) {
    for (const [index, { text }] of blocks.filter(({ lang }) => lang === 'ts').entries()) {
      const name = text.match(/^\/\/ ([\w.-]+\.m?ts)\b/)?.[1];
      const isFree = name && !files[`${path}/${name}`];
      files[`${path}/${isFree ? name : `sample-${index + 1}.ts`}`] = text;
    }
    files[`${path}/weir.config.ts`] ??= `export * from ${config}; export { default } from ${config};`;
  }
  return files;
}

test('every block names its language, and no script escapes the compiler under another name', () => {
  const unchecked = pages.flatMap(({ path, blocks }) =>
    blocks
      .filter(({ lang = '' }) => lang !== 'ts' && /^$|^[cm]?[jt]sx?\b|script/.test(lang))
      .map(({ text }) => `${path}: ${text.split('\n')[0]}`),
  );
  expect(unchecked).toEqual([]);
});

test('the TypeScript samples compile against the entry points of the package', () => {
  const samples = sampleFiles();
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'nodenext',
    moduleDetection: 'force',
    allowImportingTsExtensions: true,
    types: ['node'],
    paths: entryPoints(),
  };
  const include = [...Object.keys(samples), join(app, '*.ts')];
  const root = createProject({
    ...samples,
    'package.json': '{"type": "module"}',
    'tsconfig.json': JSON.stringify({ compilerOptions, include }),
  });
  symlinkSync(join(packageRoot, 'node_modules'), join(root, 'node_modules'));

  const tsc = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc'], {
    cwd: root,
    encoding: 'utf8',
  });
  expect(Object.keys(samples)).toContain('README.md/enqueue.mts');
  expect(tsc.stdout + tsc.stderr).toBe('');
  expect(tsc.status).toBe(0);
});
