import { type Command, Option } from 'commander';
import type { UserWithPassword } from '../../lib/auth/users.ts';
import { WeirError } from '../../lib/errors.ts';
import { operate, remark, roleOption, showPage, verb } from './operate.ts';
import { time } from './output/text.ts';

const load = async () => (await import('../../lib/auth/users.ts')).userOperations;

// A password is never an argument: those show in shell history and in `ps`.
const PASSWORD_STDIN = [
  '--password-stdin',
  'read the password from a pipe instead of generating one',
] as const;

async function withPassword({ passwordStdin, ...options }: Record<string, unknown>) {
  if (!passwordStdin) return options;
  if (process.stdin.isTTY) {
    throw new WeirError(
      'invalid',
      'A terminal would show the password. Pipe it in, or let Weir generate one.',
    );
  }
  const { readStdin } = await import('./read-stdin.ts');
  return { ...options, password: await readStdin(4096, 'It must hold the password alone.') };
}

function showPassword(sentence: string, { password }: UserWithPassword): string {
  remark(password ? `${sentence} The password is shown only this once:` : sentence);
  return password ?? '';
}

/** Adds `weir users`. */
export function register(program: Command): void {
  const parent = program.command('users').description('manage who may open the dashboard');

  verb(parent, 'add <email>', 'add a user and print their password')
    .addOption(roleOption())
    .option(...PASSWORD_STDIN)
    .addOption(
      new Option('--sso', 'give them no password: they use single sign-on').conflicts('passwordStdin'),
    )
    .action(async (email, { sso, ...options }) => {
      const password = sso && { password: null };
      await operate((await load()).add, { email, ...password, ...(await withPassword(options)) }, (user) =>
        showPassword(`Added ${user.email} as ${user.role}.`, user),
      );
    });

  verb(parent, 'list', 'list users').action(async (options) => {
    const { table } = await import('./output/table.ts');
    await operate(
      (await load()).list,
      options,
      showPage('users', (users) =>
        table(users, {
          email: (user) => user.email,
          role: (user) => user.role,
          added: (user) => time(user.createdAt),
          'signed in': (user) => time(user.signedInAt),
        }),
      ),
    );
  });

  verb(parent, 'update <email>', "change a user's role")
    .addOption(roleOption())
    .action(async (email, options) => {
      await operate(
        (await load()).update,
        { email, ...options },
        (user) => `${user.email} is now ${user.role}.`,
      );
    });

  verb(parent, 'reset-password <email>', "replace a user's password and sign them out everywhere")
    .option(...PASSWORD_STDIN)
    .action(async (email, options) => {
      await operate((await load()).resetPassword, { email, ...(await withPassword(options)) }, (user) =>
        showPassword(`Reset the password of ${user.email}.`, user),
      );
    });

  verb(parent, 'remove <email>', 'remove a user and sign them out').action(async (email, options) => {
    await operate((await load()).remove, { email, ...options }, (user) => `Removed ${user.email}.`);
  });

  verb(parent, 'link [email]', 'print a one-time sign-in link; with no email, for the local admin')
    .addOption(
      new Option('--url <url>', "the dashboard's address")
        .env('WEIR_DASHBOARD_URL')
        .default('http://localhost:4400'),
    )
    .action(async (email, options) => {
      const { issueLink } = await import('../../lib/auth/sign-in-link.ts');
      await operate(issueLink, { email, ...options }, (link) => {
        remark(`This link signs in ${link.email} once, until ${time(link.expiresAt)}:`);
        return link.url;
      });
    });
}
