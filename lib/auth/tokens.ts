import { recordChange } from '../audit/record.ts';
import { optionsObject } from '../config/validate.ts';
import type { Sql } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import { nameSchema as name } from '../jobs/hints.ts';
import type { Page } from '../jobs/types.ts';
import { type Actor, defineOperation, type Role } from '../operations/operation.ts';
import { role } from './fields.ts';
import { hashSecret, randomSecret } from './secrets.ts';

export interface ApiToken {
  name: string;
  role: Role;
  createdBy: string;
  createdAt: Date;
  /** Good to a minute. */
  lastUsedAt: Date | null;
}

/** Whom a token stands for; null if it never existed or was revoked. */
export async function actorForToken(sql: Sql, token: string): Promise<Actor | null> {
  const hash = hashSecret(token);
  // Noted once a minute, and never waited for, so that a busy token's requests do not queue on its row.
  const [actor] = await sql<Actor[]>`
    with noted as (
      update weir.api_tokens set last_used_at = now() where name = (
        select name from weir.api_tokens
        where hash = ${hash} and coalesce(last_used_at < now() - interval '1 minute', true) for update skip locked)
    )
    select 'token:' || name as name, role from weir.api_tokens where hash = ${hash}`;
  return actor ?? null;
}

const list = defineOperation({
  name: 'tokens.list',
  role: 'admin',
  input: optionsObject({}),
  async run({ sql }): Promise<Page<ApiToken>> {
    const items = await sql<
      ApiToken[]
    >`select name, role, created_by, created_at, last_used_at from weir.api_tokens order by name`;
    return { items: [...items], nextCursor: null };
  },
});

const create = defineOperation({
  name: 'tokens.create',
  role: 'admin',
  input: optionsObject({ name, role }),
  run: (context, { name, role }): Promise<ApiToken & { token: string }> =>
    context.sql.begin(async (tx) => {
      // The prefix lets people and secret scanners tell what a leaked one is.
      const token = `weir_${randomSecret()}`;
      const [created] = await tx<ApiToken[]>`
        insert into weir.api_tokens (name, hash, role, created_by)
        values (${name}, ${hashSecret(token)}, ${role}, ${context.actor.name})
        on conflict (name) do nothing
        returning name, role, created_by, created_at, last_used_at`;
      if (!created) {
        throw new WeirError(
          'conflict',
          `There is already a token named "${name}". Revoke it, or use another name.`,
        );
      }
      const summary = `created the ${role} token ${name}`;
      await recordChange(tx, context, {
        kind: 'token',
        target: name,
        summary,
        before: null,
        after: { role },
      });
      return { ...created, token };
    }),
});

const revoke = defineOperation({
  name: 'tokens.revoke',
  role: 'admin',
  input: optionsObject({ name }),
  run: (context, { name }): Promise<ApiToken> =>
    context.sql.begin(async (tx) => {
      const [revoked] = await tx<ApiToken[]>`
        delete from weir.api_tokens where name = ${name} returning name, role, created_by, created_at, last_used_at`;
      // The name is not quoted, in case the token itself was given in its place.
      if (!revoked) throw new WeirError('not_found', 'No token has that name. See `weir tokens list`.');
      const change = { summary: `revoked the token ${name}`, before: { role: revoked.role }, after: null };
      await recordChange(tx, context, { kind: 'token', target: name, ...change });
      return revoked;
    }),
});

/** The operations on API tokens. */
export const tokenOperations = { list, create, revoke };
