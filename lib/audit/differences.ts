import type { Change } from './types.ts';

/** One field of a change. A side is undefined where the field was not there. */
export interface Difference {
  /** Such as `costBudget`, or `input.url` for a field within a field. */
  field: string;
  before: unknown;
  after: unknown;
}

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

const isRecord = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function compare(before: object | null, after: object | null): Difference[] {
  const was = new Map(Object.entries(before ?? {}));
  const is = new Map(Object.entries(after ?? {}));
  return [...new Set([...was.keys(), ...is.keys()])]
    .map((field) => ({ field, before: was.get(field), after: is.get(field) }))
    .filter((difference) => !same(difference.before, difference.after));
}

/** The fields that a change left different, looking one level into objects that both sides have. */
export function differencesOf(change: Pick<Change, 'before' | 'after'>): Difference[] {
  const outer = compare(change.before, change.after);
  return outer.flatMap((difference) => {
    const { field, before, after } = difference;
    if (!isRecord(before) || !isRecord(after)) return [difference];
    // An edited limit is recorded twice: as the override, and as the value in force.
    return compare(before, after)
      .filter((inner) => !outer.some((other) => other.field === inner.field))
      .map((inner) => ({ ...inner, field: `${field}.${inner.field}` }));
  });
}
