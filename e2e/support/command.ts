import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Account } from '../../lib/db/local/account.ts';
import { weirBin } from './build.ts';

/** Makes a project folder with these files. It is deleted, with its local databases, when the test ends. */
export function createProject(files: Record<string, string> = {}): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'weir-project-')));
  for (const [name, text] of Object.entries({ 'package.json': '{}', ...files })) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  onTestFinished(() => {
    // As root, the data is behind a link, outside the project.
    const databases = ['.weir/postgres', '.weir/demo/postgres'].map((path) => join(root, path));
    const data = databases.filter((path) => existsSync(path)).map((path) => realpathSync(path));
    for (const path of [...data, root]) rmSync(path, { recursive: true, force: true });
  });
  return root;
}

/** Runs Node as {@link startProgram} does. */
export function startNode(cwd: string, args: string[], env?: Record<string, string>) {
  return startProgram(cwd, [process.execPath, ...args], env);
}

/** Runs a program in a process group of its own, as a shell would, and stops it when the test ends. */
export function startProgram(cwd: string, [program, ...args]: string[], env = {}, account: Account = {}) {
  const child = spawn(program!, args, { cwd, detached: true, env: { ...process.env, ...env }, ...account });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      output += text;
    });
  }
  const exited = new Promise<number | null>((resolve) => child.once('close', resolve));
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  return {
    pid: child.pid!,
    exited,
    output: () => output,
    /** Waits for output that matches, and returns the pattern's first group. */
    async prints(pattern: RegExp, timeout = 40_000): Promise<string> {
      await expect.poll(() => output, { timeout }).toMatch(pattern);
      return output.match(pattern)![1]!;
    },
  };
}

/** Starts the built `weir` command. */
export function startWeir(cwd: string, args: string[], env?: Record<string, string>) {
  return startNode(cwd, [weirBin, ...args], env);
}

/** Runs the built `weir` command to its end. */
export async function runWeir(cwd: string, args: string[], env?: Record<string, string>) {
  const command = startWeir(cwd, args, env);
  return { code: await command.exited, output: command.output() };
}

function listProcesses(): { pid: number; parent: number; command: string }[] {
  return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state?.startsWith('Z'))
    .map(([pid, parent, , ...command]) => ({
      pid: Number(pid),
      parent: Number(parent),
      command: command.join(' '),
    }));
}

/** Notes every process below `pid`. The function it returns gives the commands of those still running. */
export function trackDescendants(pid: number): () => string[] {
  const processes = listProcesses();
  const family = new Set([pid]);
  for (const member of family) {
    for (const { pid, parent } of processes) if (parent === member) family.add(pid);
  }
  return () =>
    listProcesses()
      .filter(({ pid }) => family.has(pid))
      .map(({ command }) => command);
}
