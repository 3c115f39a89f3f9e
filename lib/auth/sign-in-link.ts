import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { recordChange } from '../audit/record.ts';
import { optionsObject } from '../config/validate.ts';
import { connect, type Queryable } from '../db/connect.ts';
import { defineOperation, perform } from '../operations/operation.ts';
import { cliActor } from './cli-actor.ts';
import { email, LOCAL_ADMIN } from './fields.ts';
import { hashSecret, randomSecret } from './secrets.ts';
import { noSuchUser } from './users.ts';

export interface SignInLink {
  url: string;
  email: string;
  expiresAt: Date;
}

const dashboardUrl = z.url({
  protocol: /^https?$/,
  error: "must be the dashboard's address, such as http://localhost:4400",
});

/** Makes a link that signs its user in once, within the hour. */
export const issueLink = defineOperation({
  name: 'users.link',
  role: 'admin',
  input: optionsObject({ url: dashboardUrl, email: email.optional() }),
  run: (context, input): Promise<SignInLink> =>
    context.sql.begin(async (tx) => {
      if (!input.email) {
        await tx`
          insert into weir.users (id, name, email, role)
          values (${randomUUID()}, 'local admin', ${LOCAL_ADMIN}, 'admin')
          on conflict (email) do update set role = 'admin'`;
      }
      const email = input.email ?? LOCAL_ADMIN;
      const secret = randomSecret();
      const [link] = await tx<{ expiresAt: Date }[]>`
        insert into weir.verifications (id, identifier, value, expires_at)
        select ${randomUUID()}, ${hashSecret(secret)}, id, now() + interval '1 hour'
        from weir.users where email = ${email}
        returning expires_at`;
      if (!link) throw noSuchUser(email);
      await tx`delete from weir.verifications where expires_at <= now()`;
      const summary = `made a sign-in link for ${email}`;
      await recordChange(tx, context, { kind: 'user', target: email, summary, before: null, after: null });

      const { origin, pathname } = new URL(input.url);
      const url = `${origin}${pathname.replace(/\/$/, '')}/api/auth/link?token=${secret}`;
      return { url, email, expiresAt: link.expiresAt };
    }),
});

/** Uses a link up and gives its user's id; null if it is unknown, used or expired. */
export async function redeemLink(sql: Queryable, secret: string): Promise<string | null> {
  const [user] = await sql<{ id: string }[]>`
    delete from weir.verifications link using weir.users
    where link.identifier = ${hashSecret(secret)} and link.expires_at > now() and users.id = link.value
    returning users.id`;
  return user?.id ?? null;
}

/** A one-time link that opens the dashboard at `origin` signed in as the local admin. */
export async function createSignInLink(databaseUrl: string, origin: string): Promise<string> {
  const sql = connect(databaseUrl, { maxConnections: 1 });
  try {
    return (await perform(issueLink, { sql, actor: cliActor() }, { url: origin })).url;
  } finally {
    await sql.end({ timeout: 5 });
  }
}
