import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { createProject, startNode } from '../e2e/support/command.ts';
import { packageRoot } from '../lib/package.ts';
import { findConfig } from './load-config.ts';

afterEach(() => vi.restoreAllMocks());

/** Loads the config in a plain Node process, since vitest has a module loader of its own. */
async function load(project: string, file: string, expression: string, env?: Record<string, string>) {
  const script = `
    const weir = await import('${packageRoot}/dist/lib/index.js');
    const { loadConfig } = await import('${packageRoot}/dist/worker/load-config.js');
    await loadConfig('${join(project, file)}').then(
      async (config) => console.log(${expression}),
      (error) => console.log(error.name, error.message),
    );`;
  const node = startNode(createProject(), ['--input-type=module', '-e', script], env);
  await node.exited;
  return node.output().trim();
}

const configWith = (run: string, imports = '') => `
  import { defineConfig, defineJob, PermanentError } from 'weir-queue';
  ${imports}
  export default defineConfig({ jobs: [defineJob('job', { run: () => ${run} })] });`;

test.each([
  ['weir.config.ts', 'commonjs'],
  ['weir.config.ts', 'module'],
  ['weir.config.js', 'commonjs'],
  ['weir.config.js', 'module'],
  ['weir.config.mjs', 'commonjs'],
])("%s in a %s project shares the runtime's own copy of Weir", async (file, type) => {
  const project = createProject({
    'package.json': JSON.stringify({ type }),
    [file]: configWith('PermanentError'),
  });
  expect(await load(project, file, 'String(config.jobs[0].run() === weir.PermanentError)')).toBe('true');
});

test("follows the project's tsconfig paths, through comments and extends", async () => {
  const project = createProject({
    'tsconfig.json': '{ /* shared */ "extends": "./tsconfig.base.json", }',
    'tsconfig.base.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    'src/greeting.ts': "import { Word } from './word.js'; export const greeting: string = await Word.Hello;",
    'src/word.ts': "export enum Word { Hello = 'hello' }",
    'jobs/weir.config.ts': configWith('greeting', "import { greeting } from '@/greeting';"),
  });
  expect(await load(project, 'jobs/weir.config.ts', 'config.jobs[0].run()')).toBe('hello');
});

test('reads .env, as Windows saves it, before the import; the real environment wins', async () => {
  const project = createProject({
    '.env': '\uFEFFFIRST=file\r\n# a comment\r\nexport SECOND="two words"\r\nTHIRD=file\r\n',
    'weir.config.ts': configWith(
      'seen',
      'const { FIRST, SECOND, THIRD } = process.env, seen = [FIRST, SECOND, THIRD];',
    ),
  });
  expect(await load(project, 'weir.config.ts', 'config.jobs[0].run().join()', { THIRD: 'real' })).toBe(
    'file,two words,real',
  );
});

test('.env.local wins over .env, as it does for a Next.js application', async () => {
  const project = createProject({
    '.env': 'FIRST=shared\nSECOND=shared',
    '.env.local': 'FIRST=local',
    'weir.config.ts': configWith('[process.env.FIRST, process.env.SECOND]'),
  });
  expect(await load(project, 'weir.config.ts', 'config.jobs[0].run().join()')).toBe('local,shared');
});

test('untidy lines in .env lose no variable, and a file that is not UTF-8 is refused', async () => {
  const project = createProject({
    '.env': 'FIRST=1\n  \nSECOND=2\n  # indented\nTHIRD=3\na stray note\nFOURTH=4\n',
    'weir.config.ts': configWith("['FIRST', 'SECOND', 'THIRD', 'FOURTH'].map((name) => process.env[name])"),
  });
  const values = () => load(project, 'weir.config.ts', 'config.jobs[0].run().join()');
  expect(await values()).toBe('1,2,3,4');
  writeFileSync(join(project, '.env'), '\uFEFFFIRST=1\r\n', 'utf16le');
  expect(await values()).toMatch(/^WeirError .*\.env is not UTF-8/);
});

test.each([
  ['throws', "\nthrow new Error('no API key')", /weir.config.ts: no API key\n +at .*weir.config.ts:2:/],
  ['does not parse', 'export default {{', /Could not load .*weir.config.ts:1:/s],
  ['imports what is missing', "import './gone.ts'", /Cannot find module '.\/gone.ts'/],
  ['exports nothing', 'export const jobs = []', /does not export a config/],
  ['skips defineConfig', 'export default { jobs: [], pools: {} }', /does not export a config/],
])('a config that %s gets an error that says so', async (_, text, message) => {
  const output = await load(createProject({ 'weir.config.ts': text }), 'weir.config.ts', "'loaded'");
  expect(output).toMatch(/^WeirError /);
  expect(output).toMatch(message);
});

test("finds the project's config from a folder inside it, and says when there is none", () => {
  const project = createProject({ 'weir.config.mjs': '', 'src/other.ts': '' });
  vi.spyOn(process, 'cwd').mockReturnValue(join(project, 'src'));
  expect(findConfig()).toBe(join(project, 'weir.config.mjs'));
  expect(findConfig('other.ts')).toBe(join(project, 'src/other.ts'));
  expect(() => findConfig('missing.ts')).toThrow(`no config file at ${join(project, 'src/missing.ts')}`);

  vi.spyOn(process, 'cwd').mockReturnValue(createProject());
  expect(() => findConfig()).toThrow('Run `weir init`');
});
