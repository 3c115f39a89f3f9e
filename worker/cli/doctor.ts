import type { Command } from 'commander';
import { verb } from './operate.ts';
import { printableLines } from './output/text.ts';

interface DoctorFlags {
  config?: string;
  strict?: boolean;
  json?: boolean;
}

/** Adds `weir doctor`. */
export function register(program: Command): void {
  verb(
    program,
    'doctor',
    'check the set-up; exits with 2 if a check fails, or 5 if there is no database to check',
  )
    .option('--config <file>', 'the config file (default: weir.config.ts, .js or .mjs)')
    .option('--strict', 'count a warning as a failure')
    .action(async ({ config, strict, json }: DoctorFlags) => {
      const { examine } = await import('../doctor/examine.ts');
      const checks = await examine(config);
      const failed = checks.filter(({ status }) => status === 'fail' || (strict && status === 'warn'));
      const lines = checks.map(
        ({ status, name, message }) =>
          `${(status === 'fail' ? 'FAIL' : status).padEnd(6)}${name.padEnd(14)}${message.replaceAll('\n', `\n${' '.repeat(20)}`)}`,
      );
      const text = json ? JSON.stringify({ ok: failed.length === 0, checks }, null, 2) : lines.join('\n');
      const code = failed.some(({ name }) => name === 'database') ? 5 : failed.length > 0 ? 2 : 0;
      // The config's own timers and connections would keep the process alive.
      process.stdout.write(`${printableLines(text)}\n`, () => process.exit(code));
    });
}
