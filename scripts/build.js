// Usage: node scripts/build.js [library] [dashboard] [--clean]
import { rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { install } from './install.js';
import { buildDashboard, buildLibrary } from './targets.js';

const targets = { library: buildLibrary, dashboard: buildDashboard };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { clean: { type: 'boolean' } },
});

// An install from git runs only `prepare`, which builds what is stale.
// `npm pack` builds afresh, perhaps as the first command in a new clone.
if (values.clean) {
  await install();
  rmSync('dist', { recursive: true, force: true });
}
for (const name of positionals.length > 0 ? positionals : Object.keys(targets)) {
  if (!Object.hasOwn(targets, name)) throw new Error(`Cannot build "${name}": choose library or dashboard.`);
  await targets[name]();
}
