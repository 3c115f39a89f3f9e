import type { Role } from '@/lib/operations/operation.ts';
import { Field, Select } from '../ui/fields.tsx';

/** What each role may do, from least to most. */
export const powers: Record<Role, { title: string; may: string }> = {
  viewer: { title: 'Viewer', may: 'Reads everything but users and tokens. Secrets in jobs are masked.' },
  operator: { title: 'Operator', may: 'Also enqueues, retries, cancels, pauses and edits limits.' },
  admin: { title: 'Admin', may: 'Also deletes, sees secrets in jobs, and manages users and tokens.' },
};

/** The roles, in that order. */
export const roleNames = Object.keys(powers) as Role[];

/** Chooses a role, and says what it allows. */
export function RoleField({ role, onChange }: { role: Role; onChange: (role: Role) => void }) {
  return (
    <Field label="Role">
      {(id) => (
        <>
          <Select
            id={id}
            aria-describedby={`${id}-may`}
            value={role}
            onChange={({ target }) => onChange(target.value as Role)}
          >
            {roleNames.map((name) => (
              <option key={name} value={name}>
                {powers[name].title}
              </option>
            ))}
          </Select>
          <p id={`${id}-may`} className="text-muted text-xs">
            {powers[role].may}
          </p>
        </>
      )}
    </Field>
  );
}
