import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'dotenv';
import { findProjectRoot } from '../lib/db/local/project.ts';
import { WeirError } from '../lib/errors.ts';

/** The environment before any `.env` was loaded, for a child that should read the files afresh. */
export const inheritedEnv: NodeJS.ProcessEnv = { ...process.env };

/** Next.js and Vite projects keep DATABASE_URL in the first, and the workers must use the application's database. */
const ENV_FILES = ['.env.local', '.env'];

/** Loads those files from `directory`, then from its project's root. A variable that is already set wins. */
export function loadEnv(directory: string = process.cwd()): void {
  const folders = [...new Set([directory, findProjectRoot(directory)])];
  for (const file of folders.flatMap((folder) => ENV_FILES.map((name) => join(folder, name)))) {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) continue;
    // Not Node's own parser, which loses the variable after an indented comment or a line of spaces.
    const variables = parse(readText(file));
    for (const [name, value] of Object.entries(variables)) process.env[name] ??= value;
  }
}

function readText(file: string): string {
  const bytes = readFileSync(file);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new WeirError('invalid', `${file} is not UTF-8. Save or convert it as UTF-8.`);
  }
}
