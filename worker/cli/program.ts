import { Command } from 'commander';
import { packageVersion } from '../../lib/package.ts';

/** The `weir` command, with every subcommand and flag. */
export const program = new Command('weir')
  .description('A job queue and control plane on Postgres.')
  .version(packageVersion)
  .showHelpAfterError('(add --help for usage)');

// Each command imports its heavy code only when it runs, so that the others start quickly.
const commands = [
  import('./init.ts'),
  import('./dev.ts'),
  import('./demo.ts'),
  import('./migrate.ts'),
  import('./work.ts'),
  import('./dashboard.ts'),
  import('./status.ts'),
  import('./doctor.ts'),
  import('./alerts.ts'),
  import('./jobs.ts'),
  import('./resolve.ts'),
  import('./failures.ts'),
  import('./batches.ts'),
  import('./queues.ts'),
  import('./groups.ts'),
  import('./pools.ts'),
  import('./schedules.ts'),
  import('./audit.ts'),
  import('./openapi.ts'),
  import('./runs.ts'),
  import('./users.ts'),
  import('./tokens.ts'),
];
for (const { register } of await Promise.all(commands)) register(program);
