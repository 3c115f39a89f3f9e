#!/usr/bin/env node
import { loadEnv } from '../load-env.ts';
import { describeError } from './describe-error.ts';
import { program } from './program.ts';

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  loadEnv();
  await program.parseAsync();
} catch (error) {
  // Exit outright: a failed command may have left connections or a config's timers behind.
  process.stderr.write(`error: ${describeError(error)}\n`, () => process.exit(1));
}
