import { Plus } from 'lucide-react';
import { useState } from 'react';
import type { ApiToken } from '@/lib/auth/tokens.ts';
import type { Page } from '@/lib/jobs/types.ts';
import type { Role } from '@/lib/operations/operation.ts';
import { api, type Wire } from '../data/api.ts';
import { auditPath, namedPath } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { Button } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field, Input } from '../ui/fields.tsx';
import { formatTime, isolate } from '../ui/format.ts';
import { NameLink } from '../ui/name-link.tsx';
import { Code, Empty, Loaded } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { AccessForm } from './access-form.tsx';
import { powers, RoleField } from './roles.tsx';

function CreateForm({ onDone }: { onDone: () => void }) {
  const [typed, setTyped] = useState('');
  const [role, setRole] = useState<Role>('viewer');
  async function create() {
    const { name, token } = await api.post<ApiToken & { token: string }>('/tokens', {
      name: typed.trim(),
      role,
    });
    return { done: `Created the ${role} token ${isolate(name)}.`, secret: { label: 'Token', value: token } };
  }
  return (
    <AccessForm run={create} action="Create token" onDone={onDone}>
      <Field label="Name">
        {(id) => (
          <Input
            id={id}
            autoComplete="off"
            placeholder="What will use it, such as prometheus"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        )}
      </Field>
      <RoleField role={role} onChange={setRole} />
    </AccessForm>
  );
}

function Revoke({ name }: { name: string }) {
  async function revoke() {
    await api.delete(namedPath('tokens', name));
    return { done: `Revoked ${isolate(name)}.` };
  }
  return (
    <Dialog
      trigger={
        <Button size="small" aria-label={`Revoke ${name}`}>
          Revoke
        </Button>
      }
      title={`Revoke the token ${isolate(name)}?`}
      description="Whatever uses it is refused from its next request. This cannot be undone."
    >
      {(close) => <AccessForm run={revoke} action="Revoke token" danger onDone={close} />}
    </Dialog>
  );
}

const columns: Column<Wire<ApiToken>>[] = [
  {
    header: 'Name',
    cell: ({ name }) => (
      <NameLink href={auditPath({ actor: `token:${name}` })} name={name} className="font-medium" />
    ),
  },
  { header: 'Role', width: 'w-24 @2xl:w-36', cell: ({ role }) => powers[role].title },
  { header: 'Created by', width: 'w-56', from: 'lg', cell: ({ createdBy }) => <bdi>{createdBy}</bdi> },
  {
    header: 'Last used',
    width: 'w-36',
    from: 'md',
    cell: ({ lastUsedAt }) =>
      lastUsedAt ? formatTime(lastUsedAt) : <span className="text-muted">Never</span>,
  },
  { header: 'Created', width: 'w-36', from: 'lg', cell: ({ createdAt }) => formatTime(createdAt) },
  {
    header: 'Actions',
    unlabelled: true,
    width: 'w-22 @2xl:w-26',
    align: 'end',
    cell: ({ name }, gone) => !gone && <Revoke name={name} />,
  },
];

/** The programs that may call the HTTP API. */
export function TokensCard() {
  const live = useLive<Page<ApiToken>>('/tokens', {}, { everyMs: 2_000 });
  const create = (
    <Dialog
      trigger={
        <Button size="small" className="text-ink">
          <Plus />
          New token
        </Button>
      }
      title="New API token"
      description="It works until it is revoked, and its changes are logged under its name."
    >
      {(close) => <CreateForm onDone={close} />}
    </Dialog>
  );
  return (
    <Card title="API tokens" aside={create}>
      <Loaded live={live}>
        {({ items }) => (
          <Table
            label="API tokens"
            columns={columns}
            items={items}
            keyOf={(token) => token.name}
            foldAt={25}
            empty={
              <Empty title="No tokens yet">
                Scripts and Prometheus send one as <Code>Authorization: Bearer TOKEN</Code>.
              </Empty>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}
