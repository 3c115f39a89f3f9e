import type { Command } from 'commander';
import { operate, remark, roleOption, showPage, verb } from './operate.ts';
import { printable, time } from './output/text.ts';

const load = async () => (await import('../../lib/auth/tokens.ts')).tokenOperations;

/** Adds `weir tokens`. */
export function register(program: Command): void {
  const parent = program.command('tokens').description('manage tokens for the HTTP API');

  verb(parent, 'create <name>', 'create a token and print it, alone, on stdout')
    .addOption(roleOption())
    .action(async (name, options) => {
      await operate((await load()).create, { name, ...options }, ({ role, token }) => {
        remark(`Created the ${role} token ${printable(name)}. It is shown only this once:`);
        return token;
      });
    });

  verb(parent, 'list', 'list tokens').action(async (options) => {
    const { table } = await import('./output/table.ts');
    await operate(
      (await load()).list,
      options,
      showPage('tokens', (tokens) =>
        table(tokens, {
          name: (token) => token.name,
          role: (token) => token.role,
          created: (token) => time(token.createdAt),
          by: (token) => token.createdBy,
          'last used': (token) => time(token.lastUsedAt),
        }),
      ),
    );
  });

  verb(parent, 'revoke <name>', 'revoke a token at once').action(async (name, options) => {
    await operate((await load()).revoke, { name, ...options }, () => `Revoked ${printable(name)}.`);
  });
}
