import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { WeirError } from '../../lib/errors.ts';
import { packageRoot } from '../../lib/package.ts';

/** The built dashboard, which serves the root as it is. */
export const builtDashboard = join(packageRoot, 'dist/dashboard');

/** What scripts/targets.js keeps: the files that name the base path, as Next wrote them. */
interface Templates {
  /** Matches the placeholder. Its group is the slash, with however many escapes it needs there. */
  pattern: string;
  files: Record<string, string>;
}

/** Copies the dashboard to a temporary folder, with a base path written in: Next fixes it at build time. */
export function copyDashboard(basePath: string): string {
  const modules = join(builtDashboard, 'node_modules');
  const templates = join(builtDashboard, 'base-path.json');
  const { pattern, files }: Templates = JSON.parse(readFileSync(templates, 'utf8'));
  let copy: string | undefined;
  try {
    copy = mkdtempSync(join(tmpdir(), 'weir-base-path-'));
    cpSync(builtDashboard, copy, {
      recursive: true,
      filter: (path) => path !== modules && path !== templates,
    });
    symlinkSync(modules, join(copy, 'node_modules'), 'junction');
    for (const [file, text] of Object.entries(files)) {
      const filled = text.replace(new RegExp(pattern, 'g'), (_, slash) => basePath.replaceAll('/', slash));
      // The installed files may be read-only, and so would their copies be.
      rmSync(join(copy, file));
      writeFileSync(join(copy, file), filled);
    }
    return copy;
  } catch (error) {
    if (copy) rmSync(copy, { recursive: true, force: true });
    throw new WeirError(
      'unavailable',
      `A base path needs a copy of the dashboard in ${tmpdir()} (${(error as Error).message}). Set TMPDIR to a writable folder.`,
    );
  }
}
