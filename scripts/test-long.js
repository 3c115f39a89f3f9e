import { install } from './install.js';
import { installBrowser } from './install-browser.js';
import { installPgbouncer } from './install-pgbouncer.js';
import { step, tool } from './run.js';
import { buildDashboard, buildLibrary } from './targets.js';

const filters = process.argv.slice(2);

await install();
await installPgbouncer();
await buildLibrary();
await buildDashboard();
await step('Long tests', tool('vitest'), ['run', '--mode', 'long', ...filters]);
if (filters.length === 0) {
  await installBrowser();
  await step('Long browser tests', tool('playwright'), ['test', '--grep', '@long']);
}
