import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

/** The `weir` command, as built. */
export const command = fileURLToPath(new URL('../../dist/worker/cli/main.js', import.meta.url));

/** Runs `weir` with these arguments, and returns what it printed. */
export async function runCommand(databaseUrl: string, ...args: string[]): Promise<string> {
  const env = { ...process.env, DATABASE_URL: databaseUrl };
  return (await promisify(execFile)(process.execPath, [command, ...args], { env })).stdout.trim();
}
