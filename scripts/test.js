import { install } from './install.js';
import { installBrowser } from './install-browser.js';
import { installNginx } from './install-nginx.js';
import { step, tool } from './run.js';
import { buildDashboard, buildLibrary } from './targets.js';

await install();
await install('bench');
await installBrowser();
await installNginx();
await step('Biome', 'npm', ['run', '--silent', 'lint']);
await step('Type check', 'npm', ['run', '--silent', 'typecheck']);
await buildLibrary();
await step('Type check of the benchmarks', tool('tsc'), ['-p', 'bench']);
await buildDashboard();
await step('Unit, process and fault tests', tool('vitest'), ['run']);
await step('Browser tests', tool('playwright'), ['test', '--grep-invert', '@long']);
