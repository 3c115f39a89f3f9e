import { existsSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Command } from 'commander';
import { findProjectRoot } from '../../lib/db/local/project.ts';
import { WeirError } from '../../lib/errors.ts';

const starter = (typed: boolean): string => `import { defineConfig, defineJob } from 'weir-queue';

// Enqueue it from your application with: await createClient().enqueue(greet, { name: 'Ada' });
export const greet = defineJob('greet', {
  // To check the input, add any Standard Schema: input: z.object({ name: z.string() }),
  costUnits: 1,
  async run(input${typed ? ': { name: string }' : ''}) {
    return { greeting: \`Hello, \${input.name}!\` };
  },
});

export default defineConfig({
  jobs: [greet],
  // The jobs running in this queue, on all hosts together, never cost more than 10.
  queues: { default: { costBudget: 10 } },
});
`;

/** Adds `weir init`. */
export function register(program: Command): void {
  program
    .command('init')
    .description('write a starter config')
    .action(async () => {
      const { findDefaultConfig } = await import('../load-config.ts');
      const existing = findDefaultConfig();
      if (existing) {
        throw new WeirError(
          'conflict',
          `${existing} already exists, and was left as it is. Run \`weir dev\` to use it.`,
        );
      }
      const root = findProjectRoot();
      // An application without TypeScript must be able to import its jobs from the config.
      const typed = existsSync(join(root, 'tsconfig.json'));
      const file = join(root, typed ? 'weir.config.ts' : 'weir.config.mjs');
      writeFileSync(file, starter(typed), { flag: 'wx' });
      console.log(
        `Wrote ${relative(process.cwd(), file)}. Start its workers and the dashboard:\n\n  npx weir dev\n\n` +
          `Then, in another terminal, run your first job:\n\n  npx weir jobs enqueue greet '{"name": "Ada"}'\n`,
      );
    });
}
