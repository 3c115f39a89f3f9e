import type { Command } from 'commander';
import type { ZodType } from 'zod';
import type { RunOf } from '../../lib/runs/read/types.ts';
import { type RunKind, runStatuses, type Started } from '../../lib/runs/types.ts';
import { integer, once, readJsonArgument, repeated } from './arguments.ts';
import { operate, paged, showPage, verb } from './operate.ts';
import { printable } from './output/text.ts';

async function load(kind: RunKind) {
  const [{ machineOperations, workflowOperations }, views] = await Promise.all([
    import('../../lib/runs/operations.ts'),
    import('./output/runs.ts'),
  ]);
  const runs = kind === 'workflow' ? workflowOperations : machineOperations;
  return { runs, views };
}

function limited(command: Command): Command {
  return command
    .option('--max-cost-units <n>', 'limit its cost, descendants included')
    .option('--max-transitions <n>', 'limit its transitions')
    .option('--max-for-each-items <n>', 'limit the items of one fan-out')
    .option('--max-state-bytes <size>', 'limit its state, such as 65536 or 512KB')
    .option('--max-started-workflows <n>', 'limit its descendants');
}

function addReads(parent: Command, kind: RunKind, state: string): void {
  paged(verb(parent, 'list', 'list runs, newest first'))
    .option('--status <status>', runStatuses.join(', '), once)
    .option('--name <name>', `only runs of this ${kind}`, once)
    .option('--parent-id <id>', 'only the children of this run', once)
    .action(async (options) => {
      const { runs, views } = await load(kind);
      await operate(runs.list, options, showPage('runs', views.runTable));
    });

  verb(parent, 'get <id>', `show a run with its budget and ${state}`).action(async (id, options) => {
    const { runs, views } = await load(kind);
    await operate<ZodType, RunOf<RunKind>>(runs.get, { id, ...options }, views.runDetail);
  });

  verb(parent, 'progress <id>', `show a run with totals for each step, and without its ${state}`).action(
    async (id, options) => {
      const { runs, views } = await load(kind);
      await operate(runs.progress, { id, ...options }, views.runProgress);
    },
  );

  paged(verb(parent, 'transitions <id>', "list a run's history with its cost, oldest first"))
    .option('--from <n>', 'start at this transition')
    .action(async (id, options) => {
      const { runs, views } = await load(kind);
      await operate(runs.transitions, { id, ...options }, showPage('transitions', views.transitionTable));
    });

  paged(verb(parent, 'branches <id> <transition>', "list a transition's jobs and awaited children"))
    .option('--outcome <outcome>', 'open, completed, failed or cancelled', once)
    .action(async (id, seq, options) => {
      const { runs, views } = await load(kind);
      await operate(runs.branches, { id, seq, ...options }, showPage('branches', views.branchTable));
    });

  verb(
    parent,
    'state <id> <transition>',
    `print the ${state} as a transition left it; 0 is the start`,
  ).action(async (id, seq, options) => {
    const { runs } = await load(kind);
    await operate(runs.state, { id, seq, ...options }, (at) => JSON.stringify(at.state, null, 2));
  });

  verb(parent, 'changes <id> <transition>', `show what a transition changed in the ${state}`).action(
    async (id, seq, options) => {
      const { runs, views } = await load(kind);
      await operate(runs.changes, { id, seq, ...options }, views.changeTable);
    },
  );

  paged(verb(parent, 'children <id>', 'list the runs that a run has started')).action(async (id, options) => {
    const { runs, views } = await load(kind);
    await operate(runs.children, { id, ...options }, showPage('children', views.runTable));
  });

  verb(parent, 'counts', 'count runs by status')
    .option('--name <name>', `only runs of this ${kind}`, once)
    .action(async (options) => {
      const { runs, views } = await load(kind);
      await operate(runs.counts, options, views.runCounts);
    });

  verb(parent, 'nearest', 'list the unfinished runs that are nearest a limit')
    .option('--limit <n>', 'how many to list, up to 100 (default: 5)')
    .action(async (options) => {
      const { runs, views } = await load(kind);
      await operate(runs.nearest, options, ({ items }) =>
        showPage('unfinished runs', views.runTable)({ items, nextCursor: null }),
      );
    });

  verb(parent, 'definitions', `list the ${kind}s that workers have loaded`).action(async (options) => {
    const { runs, views } = await load(kind);
    await operate(runs.definitions, options, ({ items }) =>
      showPage(`${kind}s`, views.definitionTable)({ items, nextCursor: null }),
    );
  });
}

const CONTROLS = [
  ['pause', 'let its running jobs finish and start no more'],
  ['resume', 'resume a paused run, or raise a limit that holds one'],
  ['retry', 'go on with a failed or cancelled run from where it stopped'],
  ['cancel', 'cancel a run and its descendants'],
] as const;

function addControls(parent: Command, kind: RunKind, input: string): void {
  limited(
    verb(parent, `start <name> [${input}]`, `start a run and print its id; ${input} is JSON, or - for stdin`),
  )
    .option('--idempotency-key <key>', 'start one run for this name and key, however often it is asked for')
    .option('--deadline <duration>', 'fail it after this long, such as 2h')
    .option('--on-over-budget <action>', 'hold or fail')
    .option('--queue <queue>', "in place of its jobs' own")
    .option('--priority <n>', 'higher starts first', integer)
    .option('--tag <tag>', 'a label to find its jobs by; may be repeated', repeated)
    .action(async (name, argument, { tag, ...options }) => {
      const value = await readJsonArgument(input, argument);
      const { runs, views } = await load(kind);
      await operate<ZodType, Started>(
        runs.start,
        { name, [input]: value, tags: tag, ...options },
        views.started,
      );
    });

  for (const [action, description] of CONTROLS) {
    const command = verb(parent, `${action} <id>`, description);
    (action === 'resume' ? limited(command) : command).action(async (id, options) => {
      const { runs, views } = await load(kind);
      await operate<ZodType, RunOf<RunKind>>(runs[action], { id, ...options }, views.runStanding);
    });
  }
}

function addSend(parent: Command, action: string, field: string, description: string): void {
  verb(
    parent,
    `${action} <id> <${field}> [payload]`,
    `${description}; payload is JSON, or - for stdin`,
  ).action(async (id, name, argument, options) => {
    const payload = await readJsonArgument('payload', argument);
    const { runs } = await load(action === 'signal' ? 'workflow' : 'machine');
    await operate<ZodType, unknown>(
      'signal' in runs ? runs.signal : runs.send,
      { id, [field]: name, payload, ...options },
      () => printable(`Sent "${name}" to run ${id}.`),
    );
  });
}

/** Adds `weir workflows` and `weir machines`. */
export function register(program: Command): void {
  const workflows = program
    .command('workflows')
    .description('inspect, start, signal and control workflow runs');
  addReads(workflows, 'workflow', 'state');
  addControls(workflows, 'workflow', 'input');
  addSend(workflows, 'signal', 'name', 'send a signal');

  const machines = program.command('machines').description('inspect, start and control state machines');
  addReads(machines, 'machine', 'data');
  addControls(machines, 'machine', 'data');
  addSend(machines, 'send', 'event', 'send an event');
}
