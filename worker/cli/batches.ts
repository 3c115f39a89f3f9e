import type { Command } from 'commander';
import type { Batch } from '../../lib/batches/types.ts';
import { readJsonArgument } from './arguments.ts';
import { operate, paged, remark, showPage, verb } from './operate.ts';

async function load() {
  const [{ batchOperations }, views] = await Promise.all([
    import('../../lib/batches/operations.ts'),
    import('./output/batches.ts'),
  ]);
  return { batches: batchOperations, views };
}

/** Adds `weir batches`. */
export function register(program: Command): void {
  const parent = program.command('batches').description('enqueue, follow, cancel and retry batches');

  paged(verb(parent, 'list', 'list batches, newest first'))
    .option('--status <status>', 'running, completed, failed or cancelled')
    .option('--name <name>', "the batch's name")
    .option('--search <text>', "part of its name, or of its job's")
    .action(async (options) => {
      const { batches, views } = await load();
      await operate(batches.list, options, showPage<Batch>('batches', views.batchTable));
    });

  verb(parent, 'get <id>', "show a batch's progress and completion jobs").action(async (id, options) => {
    const { batches, views } = await load();
    await operate(batches.get, { id, ...options }, views.batchDetail);
  });

  paged(verb(parent, 'jobs <id>', "list a batch's jobs"))
    .option('--state <state>', 'pending, completed, failed or cancelled')
    .action(async (id, options) => {
      const [{ batches }, { jobTable }] = await Promise.all([load(), import('./output/jobs.ts')]);
      await operate(batches.jobs, { id, ...options }, showPage('jobs', jobTable));
    });

  verb(
    parent,
    'enqueue <job> <inputs>',
    'enqueue a batch and print its id; inputs is a JSON array, or - for stdin',
  )
    .option('--name <name>', "what to call the batch (default: the job's name)")
    .option('--queue <name>', "in place of the definition's")
    .option('--idempotency-key <key>', 'make no second batch with this key')
    .option('--on-success <job>', 'enqueue this when every job has completed')
    .option('--on-failure <job>', 'enqueue this when it ends with a failed job')
    .option('--on-finish <job>', 'enqueue this when it ends, however it does')
    .action(async (job, text, { json, ...options }) => {
      const { batches } = await load();
      const inputs = await readJsonArgument('list of inputs', text, 'inputs');
      await operate(batches.enqueue, { job, inputs, options, json }, ({ id, created }) => {
        if (!created) remark(`Batch ${id} has that key, so nothing was enqueued.`);
        return id;
      });
    });

  verb(parent, 'cancel <id>', 'cancel the jobs that have not finished').action(async (id, options) => {
    const { batches, views } = await load();
    await operate(batches.cancel, { id, ...options }, views.batchDetail);
  });

  verb(parent, 'retry <id>', 'give the failed jobs fresh attempts')
    .option('--cancelled', 'and the cancelled ones')
    .action(async (id, options) => {
      const { batches, views } = await load();
      await operate(batches.retry, { id, ...options }, views.batchDetail);
    });
}
