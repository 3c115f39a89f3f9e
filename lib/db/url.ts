import { WeirError } from '../errors.ts';
import { projectStateDirectory, readLocalUrl } from './local/project.ts';

/** The database to use: `explicit`, else DATABASE_URL, else (never in production) the project's local one. */
export function resolveDatabaseUrl(explicit?: string): string {
  const given = explicit?.trim() || process.env.DATABASE_URL?.trim();
  if (given) return checked(given, explicit?.trim() ? 'The database URL' : 'DATABASE_URL');
  if (process.env.NODE_ENV === 'production') {
    throw new WeirError(
      'invalid',
      'DATABASE_URL is not set. In production, set it to the URL of your Postgres database.',
    );
  }
  const local = readLocalUrl(projectStateDirectory());
  if (local) return local;
  throw new WeirError(
    'invalid',
    'DATABASE_URL is not set and this project has no local database. Set it, or run `weir dev` to start one.',
  );
}

/** The driver would misread these, and might take part of a password for the host's name. */
const MISTAKES: [pattern: RegExp, advice: string][] = [
  [
    /^(?!postgres(ql)?:\/\/)/i,
    'is not a Postgres URL. Write it as postgres://user:password@host:5432/database.',
  ],
  [/\$\{\w+\}/, 'refers to another variable, which Weir does not expand. Write the value out in full.'],
  [
    /^\w+:\/\/[^/?]*(\/[^?]*|\?[^=]*)@/,
    "has a / or ? in its password, or an @ in its database's name. Write them as %2F, %3F and %40.",
  ],
];

// The value stays out of the message, since it may hold a password.
function checked(url: string, source: string): string {
  const [, advice] = MISTAKES.find(([pattern]) => pattern.test(url)) ?? [];
  if (advice) throw new WeirError('invalid', `${source} ${advice}`);
  return url;
}
