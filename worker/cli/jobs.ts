import type { Command } from 'commander';
import { type JobVerb, jobStates } from '../../lib/jobs/types.ts';
import { once, readJsonArgument, repeated } from './arguments.ts';
import { addEnqueue } from './enqueue.ts';
import { operate, paged, remark, showPage, verb } from './operate.ts';
import { printable } from './output/text.ts';

async function load() {
  const [{ operations }, views] = await Promise.all([
    import('../../lib/operations/index.ts'),
    import('./output/jobs.ts'),
  ]);
  return { jobs: operations.jobs, bulk: operations.bulk, views };
}

function filtered(command: Command): Command {
  return command
    .option('--state <state>', jobStates.join(', '), once)
    .option('--queue <queue>', 'only jobs in this queue', once)
    .option('--name <name>', 'only jobs of this name', once)
    .option('--group <group>', 'only jobs in this group', once)
    .option('--tag <tag>', 'only jobs with this tag', once)
    .option('--cause <cause>', 'only jobs that failed of this cause; see `weir failures list`', once)
    .option(
      '--since <when>',
      'only jobs that ended, started or were due since then: 2h, or an ISO time',
      once,
    )
    .option('--until <when>', 'only before then', once)
    .option('--input <field=value>', 'only jobs with this in their input, such as customer.id=42', once)
    .option('--hide <name>', 'leave out jobs of this name; may be repeated', repeated);
}

const ACTIONS = [
  ['retry', 'Retried', 'run finished or scheduled jobs again now; a filter with no state means failed ones'],
  ['cancel', 'Cancelled', 'cancel scheduled, waiting or running jobs'],
  ['delete', 'Deleted', 'delete jobs that are not running, with their history'],
] as const;

/** An action's operation, showing its progress when it is by filter. */
async function watched(action: JobVerb) {
  const [{ jobs }, { watchBulk }] = await Promise.all([load(), import('./watch-bulk.ts')]);
  const operation = jobs[action];
  const run: typeof operation.run = (context, target) =>
    target.filter ? watchBulk(context, action, { filter: target.filter }) : operation.run(context, target);
  return { ...operation, run };
}

/** Adds `weir jobs`. */
export function register(program: Command): void {
  const parent = program.command('jobs').description('inspect, enqueue, retry, cancel and delete jobs');

  paged(filtered(verb(parent, 'list', 'list jobs'))).action(async (options) => {
    const { jobs, views } = await load();
    await operate(jobs.list, options, (page) => {
      if (page.searched) remark(`This page searched ${views.jobCount(page.searched)}, and there are more.`);
      return showPage('jobs', views.jobTable)(page);
    });
  });

  verb(parent, 'get <id>', 'show a job with its input, result, attempts and log').action(
    async (id, options) => {
      const { jobs, views } = await load();
      await operate(jobs.get, { id, ...options }, views.jobDetail);
    },
  );

  verb(parent, 'explain <id>', 'say why a job has not started').action(async (id, options) => {
    const { jobs } = await load();
    await operate(jobs.explain, { id, ...options }, ({ reason, message }) =>
      printable(`${reason}: ${message}`),
    );
  });

  addEnqueue(parent);

  verb(parent, 'edit <id> <input>', 'give a finished or scheduled job another input, and run it now').action(
    async (id, argument, options) => {
      const input = await readJsonArgument('input', argument);
      const { jobs } = await load();
      await operate(jobs.edit, { id, input, ...options }, () => 'Retried 1 job, with the new input.');
    },
  );

  for (const [action, done, description] of ACTIONS) {
    filtered(verb(parent, `${action} [id]`, description))
      .option('--all', 'allow an empty filter')
      .option('--dry-run', 'count the jobs that the filter matches, and change nothing')
      .action(async (id, { json, dryRun, ...filter }, command: Command) => {
        const hasFilter = Object.keys(filter).length > 0;
        if (hasFilter === (id !== undefined) || (dryRun && !hasFilter)) {
          command.error('error: give either an id or a filter, such as --state failed or --all');
        }
        const { bulk, views } = await load();
        if (dryRun) {
          const { all, ...terms } = filter;
          await operate(
            bulk.preview,
            { ...terms, verb: action, json },
            ({ count, exact }) => `Would ${action} ${exact ? '' : 'at least '}${views.jobCount(count)}.`,
          );
          return;
        }
        await operate(
          await watched(action),
          { ...(hasFilter ? { filter } : { id }), json },
          ({ count }) => `${done} ${views.jobCount(count)}.`,
        );
      });
  }
}
