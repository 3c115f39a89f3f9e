import type { Fragment } from 'postgres';
import { z } from 'zod';
import type { Queryable } from '../db/connect.ts';
import { WeirError } from '../errors.ts';
import { type Actor, hasRole } from '../operations/operation.ts';
import { textFault } from './json.ts';
import { masked, mayBeSecret } from './mask.ts';

const rule = "must be a field's path, an equals sign and a value, such as 'customer.id=42'";

/** The keys of a path such as `items[0].sku`. */
export const readPath = (text: string): string[] =>
  text
    .trim()
    .split(/[.[\]]/)
    .filter(Boolean);

function read(text: string): { field: string; path: string[]; value: string } {
  const [, field = '', value = ''] = /^([^=]*)=+(.*)$/s.exec(text) ?? [];
  return { field, path: readPath(field), value: value.trim().replace(/^(["'])(.*)\1$/s, '$2') };
}

/** A condition on one field of the input, as `path=value`. */
export const inputFilter = z
  .string(rule)
  .max(1000, 'must be at most 1,000 characters')
  .refine((text) => !textFault(text) && read(text).path.length > 0, rule);

/** Whether the column `input` has that value. It is compared as text, so `id=42` finds both 42 and "42". */
export function inputMatches(sql: Queryable, filter: string): Fragment {
  const { path, value } = read(filter);
  const field = sql`(input #> ${path}::text[])`;
  if (value === 'null') return sql`${field}::text in ('null', '"null"')`;
  const equal = sql`input #>> ${path}::text[] = ${value}`;
  // Matching a whole object would test a guess at the secrets in it.
  return /^[[{]/.test(value) ? sql`${equal} and json_typeof(${field}) = 'string'` : equal;
}

/** A search that finds a job confirms a guess, so only those who see secrets may search them. */
export function refuseSecretSearch(actor: Actor, filter: string | undefined): void {
  if (filter === undefined || hasRole(actor.role, 'admin')) return;
  const { field, path } = read(filter);
  if (mayBeSecret(path)) {
    throw new WeirError('forbidden', `The input's ${field} may be a secret, so only an admin can search it.`);
  }
}

/** The condition as anyone may read it. */
export function maskInputFilter(filter: string): string {
  const { field, path } = read(filter);
  return mayBeSecret(path) ? `${field}=${masked}` : filter;
}
