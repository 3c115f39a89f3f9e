import { install } from './install.js';
import { installPgbouncer } from './install-pgbouncer.js';
import { step, tool } from './run.js';

await install();
await installPgbouncer();
await step('Long tests', tool('vitest'), ['run', '--mode', 'long', ...process.argv.slice(2)]);
