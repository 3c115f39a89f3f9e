// The built dashboard holds other projects' code and fonts, whose licences must travel with them.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const read = (file) => readFileSync(file, 'utf8');

/** The packages that the dashboard's source names. */
function imported() {
  return ['app', 'components', 'lib']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => /(?<!\.test)\.(tsx?|css)$/.test(file))
    .flatMap((file) => [...read(file).matchAll(/(?:from |import[ (])['"]((?:@[\w.-]+\/)?\w[\w.-]*)/g)])
    .map(([, name]) => name);
}

/** Writes the licences of those packages, and of what they depend on, to LICENSES.txt in `folder`. */
export function writeLicences(folder) {
  const installed = (from, name) =>
    [join(from, 'node_modules', name), join('node_modules', name)].find((path) => existsSync(path)) ?? [];
  // Next imports react-dom itself.
  const packages = new Set([...imported(), 'react-dom'].flatMap((name) => installed('.', name)));
  const notices = [];
  for (const path of packages) {
    const { name, version, license, dependencies = {} } = JSON.parse(read(join(path, 'package.json')));
    for (const next of Object.keys(dependencies).flatMap((other) => installed(path, other)))
      packages.add(next);
    const files = readdirSync(path).filter((file) => /^(licen[cs]e|notice)(\.\w+)?$/i.test(file));
    notices.push(
      [`${name} ${version} (${license})`, ...files.map((file) => read(join(path, file)))].join('\n\n'),
    );
  }
  writeFileSync(join(folder, 'LICENSES.txt'), notices.sort().join(`\n${'-'.repeat(80)}\n`));
}
