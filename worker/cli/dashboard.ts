import type { Command } from 'commander';
import { addListenOptions, type ListenOptions } from './listen-options.ts';

/** Adds `weir dashboard`. */
export function register(program: Command): void {
  addListenOptions(program.command('dashboard'))
    .description('serve the dashboard and the HTTP API; needs only DATABASE_URL')
    .option('--base-path <path>', 'serve it under a path, such as /ops/queue, behind a reverse proxy')
    .action(async (options: ListenOptions & { basePath?: string }) => {
      const { connect } = await import('../../lib/db/connect.ts');
      const { assertMigrated } = await import('../../lib/db/migrate.ts');
      const { resolveDatabaseUrl } = await import('../../lib/db/url.ts');
      const { planDashboard, startDashboard } = await import('../dev/dashboard-server.ts');
      const { runSession } = await import('../dev/session.ts');

      const databaseUrl = resolveDatabaseUrl();
      const sql = connect(databaseUrl, { maxConnections: 1 });
      await assertMigrated(sql).finally(() => sql.end());
      const address = await planDashboard(options);
      await runSession(async (session) => {
        console.log(`Dashboard: ${await startDashboard(session, databaseUrl, address)}`);
      });
    });
}
