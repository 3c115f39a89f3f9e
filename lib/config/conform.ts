import type { StandardSchemaV1 } from '@standard-schema/spec';
import { z } from 'zod';
import { WeirError } from '../errors.ts';
import { formatPath } from './validate.ts';

/** An option that takes any Standard Schema. */
export const standardSchema = z.custom<StandardSchemaV1>(
  (value) => '~standard' in Object(value),
  'must be a Standard Schema, such as z.object({ … })',
);

/** A schema's first few complaints about a value that was stored as JSON, as sentences. */
export function describeIssues(root: string, issues: readonly StandardSchemaV1.Issue[]): string {
  const problems = issues.slice(0, 5).map(({ path = [], message }) => {
    const keys = path.map((segment) => (typeof segment === 'object' ? segment.key : segment));
    return `${formatPath(root, keys)}: ${message}`;
  });
  if (issues.length > problems.length) problems.push(`and ${issues.length - problems.length} more`);
  const aboutDates = problems.some((problem) => /expected date/i.test(problem));
  const advice = aboutDates ? ' It is stored as JSON, so the schema sees a Date as an ISO string.' : '';
  return `${problems.join('; ')}.${advice}`;
}

/** What a user's schema makes of a stored value. `subject` refuses it by the name `root`. */
export async function conform(
  schema: StandardSchemaV1 | undefined,
  value: unknown,
  subject: string,
  root: string,
): Promise<unknown> {
  if (!schema) return value;
  const result = await schema['~standard'].validate(value);
  if (!result.issues) return result.value;
  // A missing value is stored as null, which a schema that is optional or has a default would refuse.
  const second = value === null ? await schema['~standard'].validate(undefined) : result;
  if (!second.issues) return second.value;
  throw new WeirError('invalid', `${subject} refused its ${root}. ${describeIssues(root, result.issues)}`);
}
