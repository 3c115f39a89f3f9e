import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { routes } from '../../lib/http/routes.ts';
import * as library from '../../lib/index.ts';
import { program } from '../../worker/cli/program.ts';
import * as worker from '../../worker/index.ts';
import * as testing from '../../worker/testing/index.ts';
import { pages, readPage } from './pages.ts';

const reference = readPage('docs/reference.md');

const flagsOf = (command: Command) => ['--help', ...command.options.map(({ long }) => long!)];
const pathOf = (command: Command): string =>
  command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();
const withDescendants = (command: Command): Command[] => [
  command,
  ...command.commands.flatMap(withDescendants),
];
const commands = withDescendants(program);

/** What is wrong with a line that starts with `weir`, if anything. */
function mistakeIn(line: string): string | undefined {
  const [, ...words] = line.replace(/'[^']*'|"[^"]*"/g, 'TEXT').split(/\s+/);
  let command: Command | undefined = program;
  while (command.commands.length > 0 && /^[a-z]/.test(words[0] ?? '')) {
    const word = words.shift();
    command = command.commands.find((child) => child.name() === word);
    if (!command) return `no command ${word}`;
  }
  const flags = flagsOf(command);
  const unknown = words
    .join(' ')
    .match(/--[a-z-]+/g)
    ?.find((flag) => !flags.includes(flag));
  return unknown && `no flag ${unknown}`;
}

test('every weir command in the docs exists, and takes the flags that it is shown with', () => {
  const shown = pages.flatMap(({ path, blocks, spans }) => {
    const code = [...spans, ...blocks.filter(({ lang }) => lang === 'sh').map(({ text }) => text)].join('\n');
    const lines = code.match(/(?<=^|npx |\$\(|[|&] )weir [^\n#|&>)]+/gm) ?? [];
    return lines.map((line) => ({ path, line, mistake: mistakeIn(line) }));
  });
  expect(shown.length).toBeGreaterThan(100);
  expect(shown.filter(({ mistake }) => mistake)).toEqual([]);
});

test('every flag that the docs mention by itself belongs to some command', () => {
  const known = commands.flatMap(flagsOf);
  const aboutOtherPrograms = ['docs/benchmarks.md', 'docs/guarantees.md'];
  const unknown = pages
    .filter(({ path }) => !aboutOtherPrograms.includes(path))
    .flatMap(({ path, spans }) =>
      spans
        .filter((span) => span.startsWith('--'))
        .flatMap((span) => span.match(/--[a-z-]+/g) ?? [])
        .filter((flag) => !known.includes(flag))
        .map((flag) => `${path}: ${flag}`),
    );
  expect(unknown).toEqual([]);
});

test('every route in the docs exists', () => {
  const served = [
    ...routes.map(({ method, path }) => `${method} ${path}`),
    'GET /healthz',
    'GET /openapi.json',
  ];
  const unknown = pages.flatMap(({ path, spans }) =>
    spans
      .filter((span) => /^(GET|POST|PATCH|DELETE) \/\w/.test(span))
      .filter((span) => !served.includes(span.replace('/api/v1', '').split('?')[0]))
      .map((span) => `${path}: ${span}`),
  );
  expect(unknown).toEqual([]);
});

/** Whether some line of the reference has all of these words. */
const isListed = (...words: string[]) =>
  reference.text.split('\n').some((line) => words.every((word) => new RegExp(`\\b${word}\\b`).test(line)));

test('the reference lists every command', () => {
  const paths = commands.map(pathOf).map((path) => path.split(' '));
  expect(paths.filter((words) => !isListed(...words))).toEqual([]);
});

test('the reference lists every export and every call of the client', async () => {
  const client = library.createClient({ databaseUrl: process.env.WEIR_TEST_SERVER_URL });
  const calls = Object.entries(client).flatMap(([name, member]) =>
    typeof member === 'function' ? [[name]] : Object.keys(member).map((verb) => [`weir.${name}`, verb]),
  );
  await client.close();
  const exported = Object.keys({ ...library, ...worker, ...testing }).map((name) => [name]);
  expect(calls).toContainEqual(['weir.machines', 'send']);
  expect([...exported, ...calls].filter((words) => !isListed(...words))).toEqual([]);
});
