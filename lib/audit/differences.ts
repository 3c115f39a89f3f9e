import type { Change } from './types.ts';

/** One field of a change. A side is undefined where the field was not there. */
export interface Difference {
  field: string;
  before: unknown;
  after: unknown;
}

/** The fields that a change left different, or that only one of its sides has. */
export function differencesOf({ before, after }: Pick<Change, 'before' | 'after'>): Difference[] {
  const was = new Map(Object.entries(before ?? {}));
  const is = new Map(Object.entries(after ?? {}));
  return [...new Set([...was.keys(), ...is.keys()])]
    .map((field) => ({ field, before: was.get(field), after: is.get(field) }))
    .filter((difference) => JSON.stringify(difference.before) !== JSON.stringify(difference.after));
}
