import { randomBytes, randomUUID } from 'node:crypto';
import { z } from 'zod';
import { recordChange } from '../audit/record.ts';
import { optionsObject } from '../config/validate.ts';
import type { Queryable } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import type { Page } from '../jobs/types.ts';
import { defineOperation, type OperationContext, type Role } from '../operations/operation.ts';
import { email, role } from './fields.ts';
import { forgetAttempts } from './throttle.ts';

export interface User {
  email: string;
  role: Role;
  createdAt: Date;
}

/** A user, with how they sign in. */
export interface ListedUser extends User {
  /** What the audit log calls them. */
  name: string;
  hasPassword: boolean;
  /** They have signed in through the OIDC provider. */
  usesSingleSignOn: boolean;
  /** When their newest open session began. */
  signedInAt: Date | null;
}

/** A user with the password that Weir generated, shown this once; null if the caller chose it, or none. */
export type UserWithPassword = User & { password: string | null };

const password = z.string('must be text').optional();

/** The upper bound is better-auth's, which refuses a longer one at sign-in. */
const PASSWORD_LENGTH = { min: 12, max: 128 };

/** The error for an email that no user has. */
export function noSuchUser(address: string): WeirError {
  return new WeirError('not_found', `There is no user ${address}. See \`weir users list\`.`);
}

async function preparePassword(chosen: string | undefined): Promise<{ hash: string; shown: string | null }> {
  const password = chosen ?? randomBytes(18).toString('base64url');
  // Not in the schema, whose errors quote the value.
  const { min, max } = PASSWORD_LENGTH;
  if (password.length < min || password.length > max) {
    throw new WeirError(
      'invalid',
      `A password needs ${min} to ${max} characters; this one has ${password.length}.`,
    );
  }
  const { hashPassword } = await import('better-auth/crypto');
  return { hash: await hashPassword(password), shown: chosen === undefined ? password : null };
}

async function storePassword(tx: Queryable, userId: string, hash: string): Promise<void> {
  await tx`delete from weir.accounts where user_id = ${userId} and provider_id = 'credential'`;
  await tx`
    insert into weir.accounts (id, user_id, account_id, provider_id, password)
    values (${randomUUID()}, ${userId}, ${userId}, 'credential', ${hash})`;
}

async function lockUser(tx: Queryable, address: string): Promise<{ id: string; name: string; user: User }> {
  const [row] = await tx<(User & { id: string; name: string })[]>`
    select id, name, email, role, created_at from weir.users where email = ${address} for update`;
  if (!row) throw noSuchUser(address);
  const { id, name, ...user } = row;
  return { id, name, user };
}

/** Keeps the last admin from locking everyone out by a slip. */
function refuseOwn({ actor }: OperationContext, name: string, what: string): void {
  if (actor.name !== name) return;
  throw new WeirError(
    'conflict',
    `You cannot ${what}. Ask another admin, or use \`weir users\` on the server.`,
  );
}

const about = (address: string) => ({ kind: 'user', target: address, before: null, after: null });

const list = defineOperation({
  name: 'users.list',
  role: 'admin',
  input: optionsObject({}),
  async run({ sql }): Promise<Page<ListedUser>> {
    const items = await sql<ListedUser[]>`
      select email, name, role, created_at,
        exists (select from weir.accounts where user_id = users.id and provider_id = 'credential') as has_password,
        exists (select from weir.accounts where user_id = users.id and provider_id = 'oidc') as uses_single_sign_on,
        (select max(created_at) from weir.sessions where user_id = users.id and expires_at > now()) as signed_in_at
      from weir.users order by email`;
    return { items: [...items], nextCursor: null };
  },
});

const add = defineOperation({
  name: 'users.add',
  role: 'admin',
  // With a null password they sign in only through the OIDC provider or by link.
  input: optionsObject({ email, role, password: password.nullable() }),
  async run(context, { email, role, password }): Promise<UserWithPassword> {
    const prepared = password === null ? null : await preparePassword(password);
    const id = randomUUID();
    return context.sql.begin(async (tx) => {
      const [user] = await tx<User[]>`
        insert into weir.users (id, name, email, role) values (${id}, ${email}, ${email}, ${role})
        on conflict (email) do nothing
        returning email, role, created_at`;
      if (!user) {
        throw new WeirError(
          'conflict',
          `${email} is already a user. Change their role with \`weir users update\`.`,
        );
      }
      if (prepared) await storePassword(tx, id, prepared.hash);
      await recordChange(tx, context, {
        ...about(email),
        summary: `added ${email} as ${role}`,
        after: { role },
      });
      return { ...user, password: prepared?.shown ?? null };
    });
  },
});

const update = defineOperation({
  name: 'users.update',
  role: 'admin',
  input: optionsObject({ email, role }),
  run: (context, { email, role }): Promise<User> =>
    context.sql.begin(async (tx) => {
      const { id, name, user } = await lockUser(tx, email);
      if (role === user.role) return user;
      refuseOwn(context, name, 'change your own role');
      await tx`update weir.users set role = ${role}, updated_at = now() where id = ${id}`;
      await recordChange(tx, context, {
        ...about(email),
        summary: `${email} role ${user.role} → ${role}`,
        before: { role: user.role },
        after: { role },
      });
      return { ...user, role };
    }),
});

const resetPassword = defineOperation({
  name: 'users.resetPassword',
  role: 'admin',
  input: optionsObject({ email, password }),
  async run(context, { email, password }): Promise<UserWithPassword> {
    const { hash, shown } = await preparePassword(password);
    return context.sql.begin(async (tx) => {
      const { id, user } = await lockUser(tx, email);
      await storePassword(tx, id, hash);
      // A reset often follows a leak, so every other way in goes with the old password.
      await tx`delete from weir.sessions where user_id = ${id}`;
      await tx`delete from weir.verifications where value = ${id}`;
      await forgetAttempts(tx, email);
      await recordChange(tx, context, { ...about(email), summary: `reset the password of ${email}` });
      return { ...user, password: shown };
    });
  },
});

const remove = defineOperation({
  name: 'users.remove',
  role: 'admin',
  input: optionsObject({ email }),
  run: (context, { email }): Promise<User> =>
    context.sql.begin(async (tx) => {
      const { id, name, user } = await lockUser(tx, email);
      refuseOwn(context, name, 'remove yourself');
      await tx`delete from weir.users where id = ${id}`;
      await recordChange(tx, context, {
        ...about(email),
        summary: `removed ${email}`,
        before: { role: user.role },
      });
      return user;
    }),
});

/** The operations on users. */
export const userOperations = { list, add, update, resetPassword, remove };
