import type { Command } from 'commander';
import { readJsonArgument } from './arguments.ts';
import { operate, verb } from './operate.ts';

/** Adds `weir jobs resolve`, once `weir jobs` is there. */
export function register(program: Command): void {
  const parent = program.commands.find((command) => command.name() === 'jobs') as Command;

  verb(parent, 'resolve <id>', 'say how an at-most-once call with an unknown outcome ended')
    .option('--happened', 'it took effect; a retry skips it')
    .option('--did-not-happen', 'it had no effect; a retry makes it')
    .option('--result <json>', 'what the skipped call is to return')
    .option('--key <key>', 'which call, if there are several')
    .action(async (id, { happened = false, didNotHappen = false, result, ...options }, command: Command) => {
      if (happened === didNotHappen) command.error('error: give either --happened or --did-not-happen');
      const { resolveOutcome } = await import('../../lib/once/resolve.ts');
      const input = { ...options, id, happened, result: await readJsonArgument('result', result, 'result') };
      await operate(resolveOutcome, input, () => `Recorded. \`weir jobs retry ${id}\` runs the job again.`);
    });
}
