import { use } from 'react';
import type { ListedUser } from '@/lib/auth/users.ts';
import type { Page } from '@/lib/jobs/types.ts';
import type { Wire } from '../data/api.ts';
import { auditPath } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { ActorContext } from '../shell/actor.tsx';
import { blank } from '../ui/blank.tsx';
import { Card } from '../ui/card.tsx';
import { formatTime } from '../ui/format.ts';
import { NameLink } from '../ui/name-link.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { powers } from './roles.tsx';
import { AddUser, ChangeRole, RemoveUser, ResetPassword } from './user-dialogs.tsx';

type User = Wire<ListedUser>;

function waysIn({ hasPassword, usesSingleSignOn, name, email }: User, provider: string | undefined): string {
  // Only the local admin goes by another name than its email, and no provider can sign it in.
  const byProvider = provider && name === email && (usesSingleSignOn || !hasPassword);
  return [hasPassword && 'password', byProvider && provider].filter(Boolean).join(', ') || 'one-time links';
}

function columnsFor(me: string, provider: string | undefined): Column<User>[] {
  return [
    {
      header: 'Email',
      cell: ({ email, name }) => (
        <span className="flex gap-2">
          <NameLink href={auditPath({ actor: name })} name={email} className="font-medium" />
          {name === me && <span className="text-muted @max-md:hidden">you</span>}
        </span>
      ),
    },
    {
      header: 'Role',
      width: 'w-24 @2xl:w-36',
      cell: (user, gone) => (user.name === me || gone ? powers[user.role].title : <ChangeRole user={user} />),
    },
    {
      header: 'Signs in with',
      width: 'w-56',
      from: 'lg',
      cell: (user) => <span className="block truncate first-letter:uppercase">{waysIn(user, provider)}</span>,
    },
    {
      header: 'Signed in',
      width: 'w-36',
      from: 'md',
      cell: ({ signedInAt }) => (signedInAt ? formatTime(signedInAt) : blank),
    },
    { header: 'Added', width: 'w-36', from: 'lg', cell: ({ createdAt }) => formatTime(createdAt) },
    {
      header: 'Actions',
      unlabelled: true,
      width: 'w-22 @2xl:w-26',
      align: 'end',
      cell: (user, gone) =>
        user.name !== me &&
        !gone && (
          <span className="flex justify-end">
            <ResetPassword user={user} />
            <RemoveUser user={user} />
          </span>
        ),
    },
  ];
}

/** The people who may sign in. */
export function UsersCard({ provider }: { provider: string | undefined }) {
  const { name } = use(ActorContext);
  const live = useLive<Page<ListedUser>>('/users', {}, { everyMs: 2_000 });
  return (
    <Card title="Users" aside={<AddUser provider={provider} />}>
      <Loaded live={live}>
        {({ items }) => (
          <Table
            label="Users"
            columns={columnsFor(name, provider)}
            items={items}
            keyOf={(user) => user.email}
            foldAt={25}
            empty={<Empty title="No users yet" />}
          />
        )}
      </Loaded>
    </Card>
  );
}
