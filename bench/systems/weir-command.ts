import { execFile, spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const command = fileURLToPath(new URL('../../dist/worker/cli/main.js', import.meta.url));

/** Runs `weir` with these arguments, and returns what it printed. */
export async function runCommand(databaseUrl: string, ...args: string[]): Promise<string> {
  const env = { ...process.env, DATABASE_URL: databaseUrl };
  return (await promisify(execFile)(process.execPath, [command, ...args], { env })).stdout.trim();
}

/** Starts a `weir` command that runs until it is stopped, or this process exits. */
export function startCommand(env: Record<string, string>, ...args: string[]) {
  const child = spawn(process.execPath, [command, ...args], { env: { ...process.env, ...env } });
  const exited = new Promise((resolve) => child.once('exit', resolve));
  process.once('exit', () => child.kill());
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  return {
    pid: child.pid as number,
    output: () => output,
    assertRunning(): void {
      if ((child.exitCode ?? child.signalCode) !== null) throw new Error(`weir ${args[0]} ended: ${output}`);
    },
    stop() {
      child.kill();
      return exited;
    },
  };
}
