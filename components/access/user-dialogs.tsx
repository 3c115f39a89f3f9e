import { ChevronDown, KeyRound, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { ListedUser, UserWithPassword } from '@/lib/auth/users.ts';
import type { Role } from '@/lib/operations/operation.ts';
import { api, type Wire } from '../data/api.ts';
import { namedPath } from '../data/paths.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field, Input, Select } from '../ui/fields.tsx';
import { AccessForm, type Secret } from './access-form.tsx';
import { powers, RoleField } from './roles.tsx';

type OfUser = { user: Wire<ListedUser> };

const passwordOf = ({ email, password }: Wire<UserWithPassword>): Secret | undefined =>
  password === null ? undefined : { label: `Password for ${email}`, value: password };

function AddUserForm({ provider, onDone }: { provider: string | undefined; onDone: () => void }) {
  const [email, setEmail] = useState('');
  const [role, setRole] = useState<Role>('viewer');
  const [method, setMethod] = useState(provider ? 'provider' : 'password');
  async function add() {
    const password = method === 'provider' ? null : undefined;
    const user = await api.post<UserWithPassword>('/users', { email, role, password });
    return { done: `Added ${user.email} as ${role}.`, secret: passwordOf(user) };
  }
  return (
    <AccessForm run={add} action="Add user" onDone={onDone}>
      <Field label="Email">
        {(id) => (
          <Input
            id={id}
            type="email"
            autoComplete="off"
            value={email}
            onChange={({ target }) => setEmail(target.value)}
          />
        )}
      </Field>
      <RoleField role={role} onChange={setRole} />
      {provider && (
        <Field label="Signs in with">
          {(id) => (
            <Select id={id} value={method} onChange={({ target }) => setMethod(target.value)}>
              <option value="provider">Only {provider}</option>
              <option value="password">A password, or {provider}</option>
            </Select>
          )}
        </Field>
      )}
    </AccessForm>
  );
}

/** Adds a user, and shows the password that Weir made for them. */
export function AddUser({ provider }: { provider: string | undefined }) {
  return (
    <Dialog
      trigger={
        <Button size="small" className="text-ink">
          <Plus />
          Add user
        </Button>
      }
      title="Add a user"
      description="Nobody can sign in until they are added here. Weir sends them no email."
    >
      {(close) => <AddUserForm provider={provider} onDone={close} />}
    </Dialog>
  );
}

function RoleForm({ user, onDone }: OfUser & { onDone: () => void }) {
  const [role, setRole] = useState(user.role);
  async function save() {
    await api.patch(namedPath('users', user.email), { role });
    return { done: `${user.email} is now ${role}.` };
  }
  return (
    <AccessForm run={save} action="Save" onDone={onDone}>
      <RoleField role={role} onChange={setRole} />
    </AccessForm>
  );
}

/** A user's role, which opens the form that changes it. */
export function ChangeRole({ user }: OfUser) {
  const { title } = powers[user.role];
  return (
    <Dialog
      trigger={
        <button
          type="button"
          aria-label={`${title}: change the role of ${user.email}`}
          className="-ml-2 flex h-7 items-center gap-1 rounded-md px-2 -outline-offset-2 transition-colors hover:bg-well"
        >
          {title}
          <ChevronDown className="size-3.5 text-muted" />
        </button>
      }
      title={`Role of ${user.email}`}
      description="It holds from their next request."
    >
      {(close) => <RoleForm user={user} onDone={close} />}
    </Dialog>
  );
}

/** Gives a user a new password, and shows it. */
export function ResetPassword({ user: { email } }: OfUser) {
  async function reset() {
    const user = await api.post<UserWithPassword>(namedPath('users', email, '/reset-password'));
    return { done: `${email} has a new password.`, secret: passwordOf(user) };
  }
  return (
    <Dialog
      trigger={
        <Button
          variant="quiet"
          size="icon"
          title="Reset password"
          aria-label={`Reset the password of ${email}`}
        >
          <KeyRound />
        </Button>
      }
      title={`Reset the password of ${email}`}
      description="Weir makes a new one, and signs them out everywhere."
    >
      {(close) => <AccessForm run={reset} action="Reset password" onDone={close} />}
    </Dialog>
  );
}

/** Removes a user, after asking. */
export function RemoveUser({ user: { email } }: OfUser) {
  async function remove() {
    await api.delete(namedPath('users', email));
    return { done: `Removed ${email}.` };
  }
  return (
    <Dialog
      trigger={
        <Button variant="quiet" size="icon" title="Remove" aria-label={`Remove ${email}`}>
          <Trash2 />
        </Button>
      }
      title={`Remove ${email}?`}
      description="They are signed out at once. Their changes stay in the audit log, and tokens that they made keep working."
    >
      {(close) => <AccessForm run={remove} action="Remove user" danger onDone={close} />}
    </Dialog>
  );
}
