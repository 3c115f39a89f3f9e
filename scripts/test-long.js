import { install } from './install.js';
import { step, tool } from './run.js';

await install();
await step('Long tests', tool('vitest'), ['run', '--mode', 'long', ...process.argv.slice(2)]);
