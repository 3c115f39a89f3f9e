import { type Command, InvalidArgumentError } from 'commander';
import type { Page } from '../../lib/jobs/types.ts';
import type { Scope } from '../../lib/limits/types.ts';
import type { Operation } from '../../lib/operations/operation.ts';
import { annotated, operate, paged, showPage, verb, withNulls } from './operate.ts';
import type { AnyStatus } from './output/limits.ts';

type Single = 'get' | 'pause' | 'resume' | 'update' | 'reset';
type Operations = Record<Single, Operation<Operation['input'], AnyStatus>> & {
  list: Operation<Operation['input'], Page<AnyStatus>>;
};

/** Splits `600/1m`, `600/m` or `600 per minute`; the operation checks the parts. */
function readRate(text: string): { units: string; per: string } | 'none' {
  if (text === 'none') return text;
  const [units, per, ...rest] = text.split(/\/| per /).map((part) => part.trim());
  if (!units || !per || rest.length > 0) {
    throw new InvalidArgumentError('Give cost units and a window, such as 600/1m, or none.');
  }
  return { units, per: /^[a-z]/i.test(per) ? `1${per}` : per };
}

/** Adds `weir queues` or `weir groups`, which differ only in their noun. */
export function registerLimitCommands(program: Command, scope: Scope): void {
  const plural = `${scope}s` as const;
  const parent = program.command(plural).description(`inspect and pause ${plural}, and edit their limits`);

  async function load() {
    const [{ operations }, views] = await Promise.all([
      import('../../lib/operations/index.ts'),
      import('./output/limits.ts'),
    ]);
    return { scoped: operations[plural] as Operations, views };
  }

  const single = (action: Single, description: string) =>
    verb(parent, `${action} <name>`, description).action(async (name, options) => {
      const { scoped, views } = await load();
      const input = { name, ...withNulls(options, 'costBudget', 'concurrencyLimit', 'rateLimit', 'until') };
      await operate(scoped[action], input, (status) => views.limitDetail(scope, status));
    });

  paged(verb(parent, 'list', `list ${plural}`))
    .option('--search <text>', 'only names that contain this')
    .option('--order <order>', 'name, or busiest for those that use the most')
    .action(async (options) => {
      const { scoped, views } = await load();
      const show = showPage<AnyStatus>(plural, (items) => views.limitTable(scope, items));
      await operate(scoped.list, options, show);
    });

  single('get', `show a ${scope}'s limits, its use of them and what holds it back`);
  annotated(single('pause', 'start no more of its jobs; running ones finish'));
  single('resume', 'end its pause');
  annotated(
    single('update', "override the config's limits")
      .option('--cost-budget <units>', 'the most cost that may run at once, or none')
      .option('--concurrency-limit <jobs>', 'the most jobs that may run at once, or none')
      .option(
        '--rate-limit <units/window>',
        'the most cost that may start in any window, such as 600/1m, or none',
        readRate,
      ),
  );
  single('reset', "drop the override and go back to the config's limits");
}
