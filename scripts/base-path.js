// Next fixes the base path at build time. So it builds with a placeholder, which worker/dev/dashboard-files.ts
// replaces in a copy when `weir dashboard --base-path` starts.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const marker = '__weir_base_path__';

/** The base path to build with. */
export const placeholder = `/${marker}`;

/** Its slash is escaped in regular expressions, and again where those are in JSON. */
const pattern = String.raw`(\\*/)${marker}`;

/** Keeps the files that hold the placeholder in base-path.json, and leaves the build serving the root. */
export function extractBasePath(folder) {
  const files = {};
  const built = readdirSync(join(folder, '.next'), { recursive: true }).map((file) => join('.next', file));
  for (const file of ['server.js', ...built]) {
    const path = join(folder, file);
    const text = statSync(path).isFile() ? readFileSync(path, 'utf8') : '';
    if (!text.includes(marker)) continue;
    files[file] = text;
    const atRoot = text.replace(new RegExp(pattern, 'g'), '');
    if (atRoot.includes(marker))
      throw new Error(`${file} holds the base path in a form that cannot be replaced.`);
    writeFileSync(path, atRoot);
  }
  writeFileSync(join(folder, 'base-path.json'), JSON.stringify({ pattern, files }));
}
