import { inspect } from 'node:util';
import { z } from 'zod';
import { WeirError } from '../errors.ts';
import { figure } from '../operations/wording.ts';

/** Parses options with a schema whose messages continue a sentence, such as "must be a number". */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, subject: string) {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, 5).map((issue) => {
    const where = issue.path.length > 0 ? `${subject}: ${formatPath('', issue.path)}` : subject;
    if (issue.code === 'unrecognized_keys') return `${where} ${issue.message}.`;
    if (issue.code === 'invalid_key') return `${where} has a name that ${issue.issues[0]?.message}.`;
    return `${where} ${issue.message}; got ${show(valueAt(value, issue.path))}.`;
  });
  throw new WeirError('invalid', problems.join('\n'));
}

/** An object of options that refuses, by name, any it does not have. */
export function optionsObject<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `has no option ${issue.keys.slice(0, 5).map(show).join(' or ')}. Its options are ${Object.keys(shape).join(', ')}`
        : 'must be an object',
  });
}

/** A whole number within bounds. */
export function wholeNumber(min: number, max: number) {
  const rule = `must be a whole number from ${figure(min)} to ${figure(max)}`;
  return z
    .number(rule)
    .refine((value) => Number.isInteger(value) && value >= min && value <= max, rule)
    .meta({ type: 'integer', minimum: min, maximum: max });
}

/** A path as JavaScript would write it, such as `input.items[2]["unit price"]`. */
export function formatPath(root: string, path: readonly PropertyKey[]): string {
  return path.reduce<string>((text, key) => {
    if (typeof key === 'number') return `${text}[${key}]`;
    const name = String(key);
    if (/^[a-z_$][\w$]{0,59}$/i.test(name)) return text ? `${text}.${name}` : name;
    return `${text}[${JSON.stringify(name.length > 60 ? `${name.slice(0, 60)}…` : name)}]`;
  }, root);
}

/** A value, short and escaped, for an error message. */
export function show(value: unknown): string {
  return inspect(value, { depth: 0, maxStringLength: 60, maxArrayLength: 3, breakLength: Infinity });
}

function valueAt(value: unknown, path: readonly PropertyKey[]): unknown {
  return path.reduce((parent, key) => (parent as Record<PropertyKey, unknown> | undefined)?.[key], value);
}
