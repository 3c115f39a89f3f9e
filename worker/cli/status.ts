import type { Command } from 'commander';
import { operate, verb } from './operate.ts';

/** Adds `weir status` and `weir database`. */
export function register(program: Command): void {
  verb(program, 'status', 'show what needs attention, the pools, the queues and the busiest groups')
    .option('--check', 'exit with 2 if anything needs attention')
    .action(async ({ check, ...options }) => {
      const [{ getOverview }, { overviewReport }] = await Promise.all([
        import('../../lib/overview/get.ts'),
        import('./output/overview.ts'),
      ]);
      const overview = await operate(getOverview, options, overviewReport);
      if (check && overview?.attention.length) process.exitCode = 2;
    });

  verb(program, 'database', "show Postgres's health: sizes, old transactions, LISTEN and maintenance").action(
    async (options) => {
      const [{ getDatabase }, { databaseReport }] = await Promise.all([
        import('../../lib/database/get.ts'),
        import('./output/database.ts'),
      ]);
      await operate(getDatabase, options, databaseReport);
    },
  );
}
