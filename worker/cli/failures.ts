import type { Command } from 'commander';
import { counted } from '../../lib/operations/wording.ts';
import { once } from './arguments.ts';
import { operate, paged, showPage, verb } from './operate.ts';

async function load() {
  const [{ failureOperations: failures, requireCause }, { watchBulk }, views] = await Promise.all([
    import('../../lib/failures/operations.ts'),
    import('./watch-bulk.ts'),
    import('./output/failures.ts'),
  ]);
  const retry: typeof failures.retry = {
    ...failures.retry,
    async run(context, { id, sample }) {
      await requireCause(context.sql, id);
      return watchBulk(context, 'retry', { filter: { cause: id }, sample });
    },
  };
  return { failures: { ...failures, retry }, views };
}

async function loadBulk() {
  const [{ bulkOperations }, { bulkTable }] = await Promise.all([
    import('../../lib/bulk/operations.ts'),
    import('./output/bulk.ts'),
  ]);
  return { bulk: bulkOperations, bulkTable };
}

/** Adds `weir failures` and `weir bulk`. */
export function register(program: Command): void {
  const parent = program.command('failures').description('see failed jobs by cause, and retry them');

  paged(verb(parent, 'list', 'list the causes that have failed jobs'))
    .option('--queue <queue>', 'only in this queue', once)
    .option('--name <name>', 'only of this job', once)
    .option('--search <text>', "part of the error or of the job's name", once)
    .option('--sort <order>', 'most or latest (default: most)')
    .option('--range <range>', 'how far back the trend goes: 15m, 1h, 6h, 24h, 7d or 30d (default: 1h)')
    .action(async (options) => {
      const { failures, views } = await load();
      await operate(failures.list, options, showPage('failures', views.causeTable));
    });

  verb(parent, 'get <cause>', 'show a cause with its latest error').action(async (id, options) => {
    const { failures, views } = await load();
    await operate(failures.get, { id, ...options }, views.causeDetail);
  });

  verb(parent, 'retry <cause>', "retry a cause's failed jobs")
    .option('--sample <n>', 'only so many, the latest first')
    .action(async (id, options) => {
      const { failures } = await load();
      await operate(failures.retry, { id, ...options }, ({ count }) => `Retried ${counted(count, 'job')}.`);
    });

  const actions = program
    .command('bulk')
    .description('watch and stop retries, cancels and deletes by filter');

  paged(verb(actions, 'list', 'list bulk actions, newest first'))
    .option('--status <status>', 'running')
    .action(async (options) => {
      const { bulk, bulkTable } = await loadBulk();
      await operate(bulk.list, options, showPage('bulk actions', bulkTable));
    });

  for (const [name, description] of [
    ['get', 'show how far one has got'],
    ['stop', 'stop one; what it has done stays done'],
  ] as const) {
    verb(actions, `${name} <id>`, description).action(async (id, options) => {
      const { bulk, bulkTable } = await loadBulk();
      await operate(bulk[name], { id, ...options }, (action) => bulkTable([action]));
    });
  }
}
